# frozen_string_literal: true

module Paceline
  module Load
    # Sends one process's share of a steady load. A subclass decides when requests start.
    # At the end it waits for the requests in flight, unless a signal stopped it.
    class Generator
      # How often it looks for a signal, and for the death of its parent.
      CHECK_INTERVAL = 0.1
      UNLIMITED = 1 << 61

      # @rbs @settings: Driver::_Settings
      # @rbs @share: Share
      # @rbs @users: Array[Scenario::User]
      # @rbs @pool: ConnectionPool
      # @rbs @slow: SlowClients
      # @rbs @deck: Scenario::Deck
      # @rbs @random: Random
      # @rbs @log: RequestLog
      # @rbs @reactor: Reactor
      # @rbs @totals: Totals
      # @rbs @requests_left: Integer
      # @rbs @started_at: Float
      # @rbs @last_success_at: Float
      # @rbs @parent: Integer
      # @rbs @next_check_at: Float

      #: (settings: Driver::_Settings, share: Share, users: Array[Scenario::User],
      #   pool: ConnectionPool, slow: SlowClients, deck: Scenario::Deck, random: Random,
      #   log: RequestLog) -> void
      def initialize(settings:, share:, users:, pool:, slow:, deck:, random:, log:)
        @settings = settings
        @share = share
        @users = users
        @pool = pool
        @slow = slow
        @deck = deck
        @random = random
        @log = log
        @reactor = Reactor.new(settings.timeout)
        @totals = Totals.new
        @requests_left = share.of(settings.requests || UNLIMITED)
        @parent = Process.ppid
        @next_check_at = @started_at = @last_success_at = 0.0
      end

      #: () -> Totals
      def run
        cpu_before = cpu_seconds
        catching_signals { send_requests }
        @log.flush
        @totals.cpu_seconds = cpu_seconds - cpu_before
        complete_totals
        @totals
      ensure
        @pool.close
        @slow.close
      end

      private

      # Gets ready to send, and sets @started_at.
      #
      #: () -> void
      def prepare = raise(NotImplementedError)

      # Starts the requests that are due, and returns the time when more will be.
      # That is infinity if only a response can lead to more.
      #
      #: (Float) -> Float
      def start_due(now) = raise(NotImplementedError)

      # Decides what a connection does after an exchange.
      #
      #: (Connection, Exchange) -> void
      def continue(connection, exchange) = raise(NotImplementedError)

      # How long the load is meant to last.
      #
      #: () -> Float
      def planned_seconds = raise(NotImplementedError)

      #: () -> void
      def send_requests
        prepare
        until @totals.signal
          now = Clock.now
          check(now) if now >= @next_check_at
          due = start_due(now)
          break if due == Float::INFINITY && @reactor.idle?

          @reactor.wait([due, @next_check_at].min) do |connection, exchange|
            record(exchange)
            continue(connection, exchange)
          end
        end
      end

      #: (Exchange) -> void
      def record(exchange)
        sample = exchange.conclude(:timed)
        @log << sample
        return @totals.note_failure(sample) if sample.failure

        @totals.done += 1
        @totals.actions_done += 1 if exchange.visit.done?
        @last_success_at = exchange.finished
      end

      #: (Float) -> void
      def check(now)
        orphaned = @share.index.positive? && Process.ppid != @parent
        @totals.signal ||= Signal.list.fetch("HUP") if orphaned
        @slow.tick { |sample| record_slow(sample) } if now >= @slow.due
        @next_check_at = [now + CHECK_INTERVAL, @slow.due].min
      end

      #: (Sample) -> void
      def record_slow(sample)
        @log << sample
        @totals.slow_requests += 1
        @totals.note_failure(sample) if sample.failure
      end

      # What was measured before a signal is still a result.
      #
      #: () { () -> void } -> void
      def catching_signals
        handlers = %w[INT TERM].to_h do |name|
          [name, Signal.trap(name) { |number| @totals.signal = number }]
        end
        yield
      ensure
        handlers&.each { |name, handler| Signal.trap(name, handler) }
      end

      #: () -> Float
      def cpu_seconds = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

      # After the planned end, time counts only up to the last success. Otherwise one request
      # that hangs would lower the throughput.
      #
      #: () -> void
      def complete_totals
        elapsed = Clock.now - @started_at
        @totals.seconds = [@last_success_at - @started_at, elapsed.clamp(0.0, planned_seconds)].max
        @totals.busy = @totals.cpu_seconds / elapsed
        @totals.unfinished = @reactor.in_flight
        @totals.retries = @pool.retries
      end
    end
  end
end
