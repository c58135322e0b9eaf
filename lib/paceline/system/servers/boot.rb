# frozen_string_literal: true

module Paceline
  module Servers
    # The wait until every worker has loaded the app, or it is clear that one will not.
    class Boot
      TIMEOUT = 300.0

      # Looking for a server's own faults takes time from its boot.
      LOOK_EVERY = 0.1

      # @rbs @server: Server
      # @rbs @site: Site
      # @rbs @child: Sandbox::Child
      # @rbs @roster: Roster
      # @rbs @knock: Knock?
      # @rbs @deadline: Float
      # @rbs @next_look: Float

      #: (Server, Site, Sandbox::Child, Roster) -> void
      def initialize(server, site, child, roster)
        @server = server
        @site = site
        @child = child
        @roster = roster
        @knock = server.greeting&.then { |request| Knock.new(site.port, request) }
        @deadline = Clock.now + TIMEOUT
        @next_look = 0.0
      end

      # The reason, if it fails. The block gives the server's processes.
      #
      #: () { () -> Array[Integer] } -> String?
      def await
        loop do
          answered = @knock.nil? || @knock&.answered?
          @roster.adopt if answered && !@server.hooked?
          ready = @roster.refresh.full? && answered
          reason = failure || (@server.fault(@site, yield) if ready || look_due?) || (unprobed if answered)
          return reason if reason || ready

          sleep 0.005
        end
      ensure
        @knock&.close
      end

      private

      #: () -> bool
      def look_due? = (Clock.now > @next_look).tap { |due| @next_look = Clock.now + LOOK_EVERY if due }

      #: () -> String?
      def failure
        return "the server #{@child.ending}" if @child.status
        return "a worker crashed at its first connection or before" if @roster.crashed?
        return "a worker could not load the app" if failed_worker?

        "it was not up after #{TIMEOUT.round} s" if Clock.now > @deadline
      end

      # The rest of the worker's complaint follows in a moment.
      #
      #: () -> bool
      def failed_worker?
        pattern = @server.failed_boot or return false
        @child.log.recent(32 << 10).match?(pattern).tap { |failed| sleep 0.2 if failed }
      end

      #: () -> String?
      def unprobed
        return if @server.hooked? || @roster.pids.any? || @roster.retired.any?

        "it answers, but none of its processes has loaded a Rack app under Paceline's probe. " \
          "Start the server in the foreground, with RUBYOPT and RUBYLIB as it gets them"
      end
    end
  end
end
