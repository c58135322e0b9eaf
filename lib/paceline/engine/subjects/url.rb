# frozen_string_literal: true

require "socket"

module Paceline
  module Subjects
    # A server that is already running. There is no probe in it, so all that is
    # known of it is what it answers.
    class Url < Experiment::Subject
      LOOPBACK = %w[127.0.0.1 ::1].freeze #: Array[String]
      PATIENCE = 5

      # @rbs @plan: Plan::SiteExperiment
      # @rbs @target: Wire::Target
      # @rbs @lines: Load::Lines
      # @rbs @users: Array[Scenario::User]
      # @rbs @driver: Load::Driver

      #: (Plan::SiteExperiment) -> void
      def initialize(plan)
        @plan = plan
        @users = []
      end

      #: () -> String
      def name = @plan.site.to_s

      # No connection is kept open ahead: a server with few threads may wait on each for its request.
      #
      #: () -> void
      def prepare
        site = @plan.site
        tls = Wire::Tls.new(site.hostname, verify: !site.insecure) if site.tls?
        @target = Wire::Target.new(address, host: site.authority, headers: site.headers, tls: tls, keep_alive: site.keep_alive)
        @lines = Load::Lines.new(@target, 1) {}
      end

      # The server outlives a round, and so do the sessions. Only more users sign in.
      #
      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen)
        settings = round.settings || @plan.settings
        count = Load::Driver.users(settings)
        @users += SignIns.new(@plan, nil, @target, @lines).users(count, settings.seed, from: @users.size, &seen)
        @driver = Load::Driver.for(settings).new(@plan.scenario, @users.first(count), @lines, settings)
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log) = @driver.perform(slice, &log)

      #: () -> Experiment::Observation
      def observe
        facts = {"url" => name, "address" => @target.address.inspect_sockaddr}
        Experiment::Observation.new(facts: facts)
      end

      # It has none. But a complaint is about to be stored, and may quote a cookie.
      #
      #: () -> String
      def log
        @users.flat_map { |user| user.cookies.values }.each { |cookie| @plan.secrets.add(cookie) if cookie.size >= 16 }
        ""
      end

      #: () -> void
      def stop = @lines.close

      private

      # Of several addresses, the first that listens.
      #
      #: () -> Addrinfo
      def address
        site = @plan.site
        found = (site.local_name? ? LOOPBACK : [site.hostname]).flat_map { |host| Addrinfo.getaddrinfo(host, site.port, nil, :STREAM) }
        found.find { |place| listens?(place) } or
          raise Error, "Nothing is listening on #{site.authority.sub(/:\d+\z/, "")}:#{site.port}. Start the server, or check the address."
      rescue SocketError => error
        raise Error, "Cannot find the host #{@plan.site.hostname}: #{error.message.sub(/\Agetaddrinfo\S* /, "")}. Check the URL."
      end

      #: (Addrinfo) -> bool
      def listens?(place)
        place.connect(timeout: PATIENCE).close
        true
      rescue SystemCallError, IOError
        false
      end
    end
  end
end
