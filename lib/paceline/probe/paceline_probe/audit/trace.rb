# frozen_string_literal: true

module PacelineProbe
  module Audit
    # What one request did. Its clock stands still while the probe works, so
    # that a cost is the app's own.
    class Trace
      attr_reader :steps #: Array[Step]
      attr_reader :finished_at #: Float?

      # The innermost call into Active Record that is under way.
      attr_reader :open_call #: Call?

      # @rbs @untimed: Float
      # @rbs @notes: Hash[Symbol, Array[untyped]]

      class << self
        # A trace lasts until the body is closed, because a streamed body works after the app's
        # `call`. It is kept in two places. Streamed templates run in fibers, which share thread
        # variables. ActionController::Live runs on a thread that inherits fiber variables.
        #
        #: () -> Trace?
        def current
          thread = Thread.current
          trace = thread.thread_variable_get(:paceline_trace) || thread[:paceline_trace]
          trace unless trace&.finished_at
        end

        #: (Trace) -> void
        def current=(trace)
          Thread.current[:paceline_trace] = trace
          Thread.current.thread_variable_set(:paceline_trace, trace)
        end

        #: () -> Float
        def clock
          Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
        end
      end

      #: () -> void
      def initialize
        @steps = []
        @notes = {}
        @untimed = 0.0
      end

      #: () -> Float
      def now
        Trace.clock - @untimed
      end

      # Keeps the block's time off the trace's clock.
      #
      #: [T] (?Float) { () -> T } -> T
      def untimed(began = Trace.clock)
        yield
      ensure
        @untimed += Trace.clock - began
      end

      # The block's value and its milliseconds.
      #
      #: () { () -> untyped } -> [untyped, Float]
      def time
        began = now
        [yield, now - began]
      end

      # Where the app is, innermost first.
      #
      #: () -> Array[[String, Integer]]
      def lines
        untimed { Audit.code.lines(caller_locations.to_a) }
      end

      # A list that a check keeps for itself.
      #
      #: (Symbol) -> Array[untyped]
      def notes(name)
        @notes[name] ||= []
      end

      # The clock moves on by the round trip of the `db_latency` knob.
      #
      #: (Query) -> void
      def add(query)
        trip = query.cached? ? 0.0 : Audit.round_trip_ms
        call = open_call || Call.new.tap { |own| own.ms = query.ms + trip }
        untimed(query.noticed_at) { steps << Step.new(query, call, Audit.code) }
        @untimed -= trip
      end

      # Active Record's methods call each other. They are one call until it has
      # run its statement; a later one, such as a preload's, is a call of its own.
      #
      #: () { (Call) -> untyped } -> untyped
      def call
        outer = open_call
        return yield(outer) if outer&.statements&.zero?

        inner = @open_call = Call.new
        began = now
        begin
          yield inner
        ensure
          @open_call = outer
          spent = now - began
          inner.ms += spent
          outer.ms -= spent if outer
        end
      end

      #: () -> bool
      def writes?
        steps.any? { |step| step.query.kind == "write" }
      end

      #: () -> void
      def finish
        @finished_at ||= now
      end
    end
  end
end
