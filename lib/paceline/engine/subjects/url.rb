# frozen_string_literal: true

require "socket"

module Paceline
  module Subjects
    # A server that is already running. There is no probe in it, so all that is
    # known of it is what it answers.
    class Url < Experiment::Subject
      LOOPBACK = %w[127.0.0.1 ::1].freeze #: Array[String]
      CONNECT_SECONDS = 5

      # @rbs @plan: Plan::SiteExperiment
      # @rbs @target: Wire::Target
      # @rbs @pool: Load::ConnectionPool
      # @rbs @users: Array[Scenario::User]
      # @rbs @driver: Load::Driver

      #: (Plan::SiteExperiment) -> void
      def initialize(plan)
        @plan = plan
        @users = []
      end

      #: () -> String
      def name = @plan.site.to_s

      # Opens no connection ahead of its request: an idle one can block a server with few threads.
      #
      #: () -> void
      def prepare
        site = @plan.site
        tls = Wire::Tls.new(site.hostname, verify: !site.insecure) if site.tls?
        @target = Wire::Target.new(address, host: site.authority, headers: site.headers,
          tls: tls, keep_alive: site.keep_alive)
        @pool = Load::ConnectionPool.new(@target, 1) {}
      end

      # The server and its sessions outlive a round, so only additional users sign in.
      #
      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &on_request)
        settings = round.settings || @plan.settings
        Cable::Needs.new(@plan.scenario).provide(settings, 1)
        count = Load::Driver.users(settings)
        sign_ins = SignIns.new(@plan, nil, @target, @pool)
        @users += sign_ins.users(count, settings.seed, from: @users.size, &on_request)
        users = @users.first(count)
        @driver = Load::Driver.for(settings).new(@plan.scenario, users, @pool, settings)
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log) = @driver.perform(slice, &log)

      #: () -> Experiment::Observation
      def observe
        facts = {"url" => name, "address" => @target.address.inspect_sockaddr}
        Experiment::Observation.new(facts: facts)
      end

      # It has no log. But an error is about to be stored, and may quote a cookie.
      #
      #: () -> String
      def log
        SignIns.hide_cookies(@users, @plan.secrets)
        ""
      end

      #: () -> void
      def stop
        @pool.close
        @users.each(&:hang_up)
      end

      private

      # The first of the host's addresses that listens.
      #
      #: () -> Addrinfo
      def address
        site = @plan.site
        hosts = site.local_name? ? LOOPBACK : [site.hostname]
        addresses = hosts.flat_map { |host| Addrinfo.getaddrinfo(host, site.port, nil, :STREAM) }
        found = addresses.find { |address| listens?(address) }
        return found if found

        raise Error.new("Nothing is listening on #{site.authority.sub(/:\d+\z/, "")}:#{site.port}.",
          code: :unreachable, remedy: "Start the server, or check the address.")
      rescue SocketError => error
        reason = error.message.sub(/\Agetaddrinfo\S* /, "")
        raise Error.new("Cannot find the host #{@plan.site.hostname}: #{reason}.",
          code: :unreachable, remedy: "Check the URL.")
      end

      #: (Addrinfo) -> bool
      def listens?(address)
        address.connect(timeout: CONNECT_SECONDS).close
        true
      rescue SystemCallError, IOError
        false
      end
    end
  end
end
