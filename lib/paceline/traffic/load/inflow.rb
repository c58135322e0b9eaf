# frozen_string_literal: true

module Paceline
  module Load
    # An open loop: actions arrive on schedule, whether or not earlier ones are done.
    # A request's time counts from its planned start, so a stall shows in full.
    class Inflow < Stretch
      MAX_CONNECTIONS = 4096

      # So that a backlog cannot keep answers from being read.
      AT_ONCE = 64

      # Times at the end are compared with those at the start, over this part of the span.
      EDGE = 0.25

      # @rbs @schedule: Schedule
      # @rbs @planned: Integer
      # @rbs @free: Array[Connection]
      # @rbs @unopened: Integer
      # @rbs @gives_up_at: Float
      # @rbs @capped: bool
      # @rbs @early: Distribution
      # @rbs @late: Distribution
      # @rbs @early_until: Float
      # @rbs @late_from: Float

      private

      # A backlog gets as long again as the load lasted, up to the time-out. What is left then is reported.
      #
      #: () -> void
      def launch
        @planned = @share.of([(@settings.rate.to_f * span).round, 1].max)
        @free = []
        @unopened = [MAX_CONNECTIONS, OpenFiles.room - @settings.slow_clients].min
        @capped = false
        @early = Distribution.new
        @late = Distribution.new
        @began = Clock.now
        @early_until = @began + span * EDGE
        @late_from = @began + span * (1 - EDGE)
        @gives_up_at = @began + span + [span, @settings.timeout].min
        @schedule = Schedule.new(@planned, @began, @began + span, @random)
      end

      #: () -> Float
      def span = [@settings.duration, @settings.requests&.fdiv(@settings.rate.to_f)].compact.min.to_f

      #: (Float) -> Float
      def admit(now)
        AT_ONCE.times do
          return Float::INFINITY if @left.zero? || now > @gives_up_at
          break if @schedule.due > now

          line = free_line or return Float::INFINITY
          @left -= 1
          @reactor.start(line, Exchange.new(@deck.deal(@users.fetch(@schedule.left % @users.size)), @schedule.take))
        end
        @schedule.due
      end

      # The line that was used last is the likeliest to be open still.
      #
      #: () -> Connection?
      def free_line
        return @free.pop if @free.any?
        return @lines.spare if (@unopened -= 1) >= 0

        @capped = true
        nil
      end

      #: (Connection, Exchange) -> void
      def go_on(line, exchange)
        note_time(exchange)
        return @free << line if exchange.visit.done? || @left.zero?

        @left -= 1
        @reactor.start(line, Exchange.new(exchange.visit))
      end

      #: (Exchange) -> void
      def note_time(exchange)
        planned = exchange.planned or return
        @early.add(exchange.finished - planned) if planned < @early_until
        @late.add(exchange.finished - planned) if planned > @late_from
      end

      # A server that keeps up is no slower at the end, however slow it is.
      #
      #: () -> Hash[String, untyped]
      def facts
        early = @early.percentile(50)
        late = @late.percentile(50)
        super.merge("planned" => @planned, "span_s" => span, "unsent" => (@left.zero? || @signal) ? 0 : @schedule.left, "capped" => @capped,
          "backlog_s" => (early && late) ? late - early : 0.0)
      end
    end
  end
end
