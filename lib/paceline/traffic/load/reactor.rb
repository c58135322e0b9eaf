# frozen_string_literal: true

require "nio"

module Paceline
  module Load
    # Carries many exchanges at once on one thread.
    class Reactor
      # The time that handling a batch of responses should take. After a longer gap, as for a
      # garbage collection or a parsed page, the clock no longer tells when a response arrived.
      MAX_GAP = 100e-6
      MAX_GAP_PER_RESPONSE = 50e-6

      # The selector counts in milliseconds, so the last part of a wait is made of short sleeps.
      SELECTOR_RESOLUTION = 0.001
      SHORT_SLEEP = 100e-6

      NONE_READY = [] #: Array[NIO::Monitor]
      NONE_READY.freeze

      # @rbs!
      #   interface _Stopwatch
      #     def start: () -> void
      #     def stop: (Exchange) -> void
      #     def queued: () -> Float
      #     def nil?: () -> bool
      #   end

      # Times each request of `complete`, on a server that has to share its core.
      attr_writer :stopwatch #: _Stopwatch?

      # @rbs @timeout: Float
      # @rbs @active: Hash[Connection, Exchange]
      # @rbs @ended: Array[Connection]
      # @rbs @buffer: String
      # @rbs @late_after: Float
      # @rbs @next_timeout: Float

      # Connections outlive reactors, so a thread's reactors share one selector.
      # A forked process needs its own.
      #
      #: () -> NIO::Selector
      def self.selector
        selectors = Thread.current[:paceline_selectors] || {} #: Hash[Integer, NIO::Selector]
        Thread.current[:paceline_selectors] = selectors
        selectors[Process.pid] ||= NIO::Selector.new
      end

      #: (Float) -> void
      def initialize(timeout)
        @timeout = timeout
        @active = {} #: Hash[Connection, Exchange]
        @active.compare_by_identity
        @ended = []
        @buffer = "".b
        @late_after = 0.0
        @next_timeout = 0.0
      end

      #: () -> bool
      def idle? = @active.empty?

      #: () -> Integer
      def in_flight = @active.size

      #: (Connection, Exchange) -> void
      def start(connection, exchange)
        @active[connection] = exchange
        request = exchange.request
        return request.start(exchange) { @ended << connection } if request.is_a?(Cable::Task)

        @ended << connection if exchange.over? || connection.start(exchange)
      end

      # Waits until some exchanges have ended, or until the `deadline`, and yields them.
      # All ready sockets are read first, so no response's time includes the handling of another.
      #
      #: (?Float) { (Connection, Exchange) -> void } -> void
      def wait(deadline = Float::INFINITY)
        nil while poll(deadline) < deadline && @ended.empty?
        ended = @ended
        @ended = []
        ended.each do |connection|
          yield connection, @active.delete(connection) || raise("an exchange ended twice")
        end
      end

      # Sends one request, and waits until it has ended. Any thread may call this.
      #
      #: (Connection, Exchange) -> Exchange
      def complete(connection, exchange)
        connection.listen_here
        @stopwatch&.start
        start(connection, exchange)
        wait {}
        @stopwatch&.stop(exchange)
        exchange
      end

      private

      # Returns the time at which it woke up.
      #
      #: (Float) -> Float
      def poll(deadline)
        now = Clock.now
        late = now > @late_after || !@stopwatch.nil?
        seconds = @ended.empty? ? [deadline, @next_timeout].min - now : 0.0
        if seconds > 0.0 && seconds <= SELECTOR_RESOLUTION
          sleep([seconds, SHORT_SLEEP].min)
          late = true
        end
        gc_count = ::GC.count
        ready = Reactor.selector.select([seconds - SELECTOR_RESOLUTION, 0].max) || NONE_READY
        now = Clock.now
        @late_after = now + MAX_GAP + MAX_GAP_PER_RESPONSE * ready.size
        ready.each do |monitor|
          owner = monitor.value
          ended = owner.pump(@buffer, late || ::GC.count != gc_count)
          @ended << owner if ended && owner.is_a?(Connection)
        end
        time_out(now) if now >= @next_timeout
        now
      end

      # The server's wait for a shared core does not count.
      #
      #: (Float) -> void
      def time_out(now)
        @next_timeout = now + @timeout
        allowed = @timeout + @stopwatch&.queued.to_f
        @active.each do |connection, exchange|
          next if exchange.over?

          request = exchange.request
          if now - exchange.started < allowed
            @next_timeout = [@next_timeout, exchange.started + allowed].min
          elsif request.is_a?(Cable::Task)
            request.time_out(@timeout)
          else
            connection.abort(:timeout, timeout_message)
            @ended << connection
          end
        end
      end

      #: () -> String
      def timeout_message
        "it timed out after #{"%g" % @timeout} s; raise --timeout if the app needs longer"
      end
    end
  end
end
