# frozen_string_literal: true

module Paceline
  module Servers
    # Waits until every worker has loaded the app, or it is clear that one will not.
    class Boot
      TIMEOUT = 300.0

      # Looking for a server's own faults slows its boot, so it is done only this often.
      FAULT_CHECK_INTERVAL = 0.1

      NO_PROBE = "it answers, but none of its processes has loaded a Rack app under Paceline's " \
        "probe. Start the server in the foreground, with RUBYOPT and RUBYLIB as it gets them"

      # @rbs @server: Server
      # @rbs @location: Location
      # @rbs @child: Sandbox::Child
      # @rbs @workers: Workers
      # @rbs @check: ReadinessCheck?
      # @rbs @deadline: Float
      # @rbs @next_fault_check: Float

      #: (Server, Location, Sandbox::Child, Workers) -> void
      def initialize(server, location, child, workers)
        @server = server
        @location = location
        @child = child
        @workers = workers
        request = server.first_request
        @check = ReadinessCheck.new(location.port, request) if request
        @deadline = Clock.now + TIMEOUT
        @next_fault_check = 0.0
      end

      # Returns the reason if the boot fails. The block gives the server's processes.
      #
      #: () { () -> Array[Integer] } -> String?
      def await
        loop do
          answered = @check.nil? || @check&.answered?
          @workers.adopt if answered && !@server.hooked?
          ready = @workers.refresh.full? && answered
          reason = failure
          reason ||= @server.fault(@location, yield) if ready || fault_check_due?
          reason ||= NO_PROBE if answered && probe_missing?
          return reason if reason || ready

          sleep 0.005
        end
      ensure
        @check&.close
      end

      private

      #: () -> bool
      def fault_check_due?
        return false if Clock.now <= @next_fault_check

        @next_fault_check = Clock.now + FAULT_CHECK_INTERVAL
        true
      end

      #: () -> String?
      def failure
        return "the server #{@child.ending}" if @child.status
        return "a worker crashed at its first connection or before" if @workers.crashed?
        return "a worker could not load the app" if failed_worker?

        "it was not up after #{TIMEOUT.round} s" if Clock.now > @deadline
      end

      #: () -> bool
      def failed_worker?
        pattern = @server.failed_boot or return false
        return false unless @child.log.recent(32 << 10).match?(pattern)

        sleep 0.2 # Gives the worker time to log the rest of its error.
        true
      end

      #: () -> bool
      def probe_missing? = !@server.hooked? && @workers.pids.empty? && @workers.retired.empty?
    end
  end
end
