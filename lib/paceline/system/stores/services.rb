# frozen_string_literal: true

module Paceline
  module Stores
    # The Redis and the Memcached of one box, if its app has clients for them.
    class Services
      KINDS = [Redis, Memcached].freeze #: Array[singleton(Service)]

      # @rbs @running: Array[Service]
      # @rbs @env: Hash[String, String]

      #: (Sandbox::Workspace, Sandbox::Box, Hash[String, String]) -> Array[Service]
      def self.wanted(workspace, box, env)
        KINDS.map { |kind| kind.new(workspace, box, env) }.select(&:wanted?)
      end

      # Starts them.
      #
      #: (Sandbox::Workspace, Sandbox::Box, Hash[String, String]) -> void
      def initialize(workspace, box, env)
        @env = env
        @running = Services.wanted(workspace, box, env)
        @running.each(&:start)
      end

      # Settings for the probe.
      #
      #: () -> Hash[String, Hash[String, Integer]]
      def probe = {"services" => @running.to_h { |service| [service.name, service.port] }}

      #: () -> Hash[String, String]
      def variables = @running.flat_map { |service| service.variables(@env).to_a }.to_h

      #: () -> Array[Integer]
      def pids = @running.map(&:pid)

      #: () -> String?
      def crash = @running.filter_map(&:crash).first

      #: () -> void
      def stop = @running.each(&:stop)
    end
  end
end
