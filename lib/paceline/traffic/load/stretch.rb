# frozen_string_literal: true

module Paceline
  module Load
    # One process's part of a steady load, and its books. A subclass decides when
    # requests start. Those in flight at the end are waited for, unless a signal came.
    class Stretch
      # The longest that a signal, or the death of the parent, goes unseen.
      LOOK = 0.1
      ENDLESS = 1 << 61

      # @rbs @settings: Plan::Settings
      # @rbs @share: Share
      # @rbs @users: Array[Scenario::User]
      # @rbs @lines: Lines
      # @rbs @slow: SlowClients
      # @rbs @deck: Scenario::Deck
      # @rbs @random: Random
      # @rbs @log: RequestLog
      # @rbs @reactor: Reactor
      # @rbs @left: Integer
      # @rbs @done: Integer
      # @rbs @actions: Integer
      # @rbs @slow_requests: Integer
      # @rbs @failures: Hash[Symbol | Integer | nil, Sample]
      # @rbs @began: Float
      # @rbs @last: Float
      # @rbs @parent: Integer
      # @rbs @look_at: Float
      # @rbs @signal: Integer?

      #: (settings: Plan::Settings, share: Share, users: Array[Scenario::User], lines: Lines, slow: SlowClients,
      #   deck: Scenario::Deck, random: Random, log: RequestLog) -> void
      def initialize(settings:, share:, users:, lines:, slow:, deck:, random:, log:)
        @settings = settings
        @share = share
        @users = users
        @lines = lines
        @slow = slow
        @deck = deck
        @random = random
        @log = log
        @reactor = Reactor.new(settings.timeout)
        @left = share.of(settings.requests || ENDLESS)
        @done = @actions = @slow_requests = 0
        @failures = {}
        @parent = Process.ppid
        @look_at = @began = @last = 0.0
      end

      # What happened, for the round's file.
      #
      #: () -> Hash[String, untyped]
      def run
        cpu = cpu_seconds
        catching_signals { drive }
        @log.flush
        facts.merge("cpu_s" => cpu_seconds - cpu, "busy" => (cpu_seconds - cpu) / (Clock.now - @began))
      ensure
        @lines.close
        @slow.close
      end

      private

      # Gets ready, and sets @began.
      #
      #: () -> void
      def launch = raise(NotImplementedError)

      # Starts what is due, and gives the time when more will be; infinity if only an answer can lead to more.
      #
      #: (Float) -> Float
      def admit(now) = raise(NotImplementedError)

      # Decides what a line does after an exchange.
      #
      #: (Connection, Exchange) -> void
      def go_on(line, exchange) = raise(NotImplementedError)

      # The time for which load was meant to be offered.
      #
      #: () -> Float
      def span = raise(NotImplementedError)

      #: () -> void
      def drive
        launch
        until @signal
          now = Clock.now
          look(now) if now >= @look_at
          due = admit(now)
          break if due == Float::INFINITY && @reactor.idle?

          @reactor.wait([due, @look_at].min) do |line, exchange|
            record(exchange)
            go_on(line, exchange)
          end
        end
      end

      #: (Exchange) -> void
      def record(exchange)
        sample = exchange.conclude(:timed)
        @log << sample
        return note_failure(sample) if sample.failure

        @done += 1
        @actions += 1 if exchange.visit.done?
        @last = exchange.finished
      end

      # Keeps the first of each kind, and of each status.
      #
      #: (Sample) -> void
      def note_failure(sample)
        @failures[(sample.failure == :status) ? sample.status : sample.failure] ||= sample
      end

      #: (Float) -> void
      def look(now)
        @signal ||= Signal.list.fetch("HUP") if @share.index.positive? && Process.ppid != @parent
        if now >= @slow.due
          @slow.tick do |sample|
            @log << sample
            @slow_requests += 1
            note_failure(sample) if sample.failure
          end
        end
        @look_at = [now + LOOK, @slow.due].min
      end

      # What was measured until a signal is still a result.
      #
      #: () { () -> void } -> void
      def catching_signals
        before = %w[INT TERM].to_h { |name| [name, Signal.trap(name) { |number| @signal = number }] }
        yield
      ensure
        before&.each { |name, handler| Signal.trap(name, handler) }
      end

      #: () -> Float
      def cpu_seconds = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

      # Throughput's time runs to the last success, so that one request that hangs does not dilute it.
      #
      #: () -> Hash[String, untyped]
      def facts
        {
          "done" => @done, "seconds" => [@last - @began, (Clock.now - @began).clamp(..span)].max, "signal" => @signal,
          "unfinished" => @reactor.in_flight, "retries" => @lines.retries, "slow_requests" => @slow_requests,
          "actions_done" => @actions,
          "failures" => @failures.values.map { |first| {"kind" => first.failure.to_s, "status" => first.status, "message" => first.complaint} }
        }
      end
    end
  end
end
