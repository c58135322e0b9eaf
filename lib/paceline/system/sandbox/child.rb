# frozen_string_literal: true

module Paceline
  module Sandbox
    # A process that Paceline started, with all its descendants.
    class Child
      # The seconds that it gets to stop by itself.
      GRACE = 1.0

      attr_reader :pid #: Integer
      attr_reader :log #: Log

      # @rbs @mark: String
      # @rbs @forget: ^() -> void
      # @rbs @status: Process::Status?
      # @rbs @stopped: bool

      #: (Integer, String, String) { () -> void } -> void
      def initialize(pid, mark, log, &forget)
        @pid = pid
        @mark = mark
        @log = Log.new(log)
        @forget = forget
        @stopped = false
      end

      # Nil while it runs.
      #
      #: () -> Process::Status?
      def status = reap(Process::WNOHANG)

      # Waits for its end. True if it succeeded.
      #
      #: () -> bool
      def wait
        reap&.success? || false
      ensure
        stop
      end

      #: () -> String
      def ending
        signal = status&.termsig
        return "was ended by SIG#{Signal.signame(signal)}" if signal

        "exited with status #{status&.exitstatus}"
      end

      # Asks it to stop. Then kills whatever is left of it, and the processes in `family`.
      #
      #: (?String, ?Array[Integer]) -> void
      def stop(signal = "TERM", family = [])
        return if @stopped

        Watchdog.signal(signal, [pid]) unless status
        Clock.wait_until(GRACE) { status }
        Watchdog.signal("KILL", [-pid, *family, *Watchdog.marked(@mark)])
        reap
        @stopped = true
        @forget.call
      end

      private

      #: (?Integer) -> Process::Status?
      def reap(flags = 0)
        _, @status = Process.wait2(pid, flags) unless @status
        @status
      end
    end
  end
end
