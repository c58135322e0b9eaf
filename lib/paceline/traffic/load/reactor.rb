# frozen_string_literal: true

require "nio"

module Paceline
  module Load
    # Carries many exchanges at once on one thread.
    class Reactor
      # Away for longer than this, it has collected garbage or parsed a page, and
      # the clock no longer tells when an answer came.
      PROMPT = 100e-6
      PROMPT_FOR_EACH = 50e-6

      # The selector counts in milliseconds, so the rest of a wait is slept in naps.
      GRAIN = 0.001
      NAP = 100e-6

      NONE = [] #: Array[NIO::Monitor]
      NONE.freeze

      # @rbs @timeout: Float
      # @rbs @active: Hash[Connection, Exchange]
      # @rbs @over: Array[Connection]
      # @rbs @scratch: String
      # @rbs @prompt_until: Float
      # @rbs @expires_at: Float

      # Connections outlive reactors, so all of a thread's share one selector. A fork needs its own.
      #
      #: () -> NIO::Selector
      def self.selector
        selectors = (Thread.current[:paceline_selectors] ||= {}) # steep:ignore UnannotatedEmptyCollection
        selectors[Process.pid] ||= NIO::Selector.new
      end

      #: (Float) -> void
      def initialize(timeout)
        @timeout = timeout
        @active = {} #: Hash[Connection, Exchange]
        @active.compare_by_identity
        @over = []
        @scratch = "".b
        @prompt_until = 0.0
        @expires_at = 0.0
      end

      #: () -> bool
      def idle? = @active.empty?

      #: () -> Integer
      def in_flight = @active.size

      #: (Connection, Exchange) -> void
      def start(connection, exchange)
        @active[connection] = exchange
        @over << connection if exchange.over? || connection.start(exchange)
      end

      # Waits until some exchanges are over, or until the time `latest`, and hands
      # them to the block. All that is ready is read first, so no answer's time holds
      # the handling of another.
      #
      #: (?Float) { (Connection, Exchange) -> void } -> void
      def wait(latest = Float::INFINITY)
        nil while poll(latest) < latest && @over.empty?
        over = @over
        @over = []
        over.each { |connection| yield connection, @active.delete(connection) || raise("an exchange ended twice") }
      end

      # Sends one request, and waits for its end.
      #
      #: (Connection, Exchange) -> Exchange
      def complete(connection, exchange)
        start(connection, exchange)
        wait {}
        exchange
      end

      private

      # Gives the time at which it woke.
      #
      #: (Float) -> Float
      def poll(latest)
        now = Clock.now
        late = now > @prompt_until
        seconds = @over.empty? ? [latest, @expires_at].min - now : 0.0
        if seconds > 0.0 && seconds <= GRAIN
          sleep([seconds, NAP].min)
          late = true
        end
        collections = ::GC.count
        ready = Reactor.selector.select((seconds > GRAIN) ? seconds - GRAIN : 0) || NONE
        now = Clock.now
        @prompt_until = now + PROMPT + PROMPT_FOR_EACH * ready.size
        ready.each do |monitor|
          connection = monitor.value
          @over << connection if connection.pump(@scratch, late || ::GC.count != collections)
        end
        expire(now) if now >= @expires_at
        now
      end

      #: (Float) -> void
      def expire(now)
        @expires_at = now + @timeout
        @active.each do |connection, exchange|
          next if exchange.over?
          next @expires_at = [@expires_at, exchange.started + @timeout].min if now - exchange.started < @timeout

          connection.abort(:timeout, "it timed out after #{"%g" % @timeout} s; raise --timeout if the app needs longer")
          @over << connection
        end
      end
    end
  end
end
