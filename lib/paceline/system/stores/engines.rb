# frozen_string_literal: true

module Paceline
  module Stores
    # Finds the engine that holds a database, one for each server and account. It
    # refuses a server on another host before anything connects.
    class Engines
      # A `place` is where a box keeps one copy: a file's path or a database's name.
      # A `plan` describes one copy to the probe.
      #
      # @rbs!
      #   interface _Engine
      #     def source: (Config) -> String?
      #     def filled?: (Config) -> bool
      #     def problem: (Config) -> String?
      #     def bytes: (Config) -> Integer
      #     def folder: () -> String?
      #     def place: (Sandbox::Box, String) -> String
      #     def create: (Config, String) -> void
      #     def import: (Config, String) -> void
      #     def duplicate: (Config, String, String) -> void
      #     def seal: (String, bool) -> void
      #     def reserve: (String, Integer) -> void
      #     def release: (String) -> void
      #     def remove: (String) -> void
      #     def plan: (Config, String) -> plan
      #   end
      #   type engine = Object & _Engine
      #   type plan = Hash[String, untyped]

      LOCAL = %r{\A(localhost|127(\.\d+){3}|::1|[/@].*|)\z}i
      SERVERS = {
        postgresql: Postgresql, mysql: Mysql
      }.freeze #: Hash[Symbol, singleton(Server)]

      attr_reader :sqlite #: Sqlite

      # @rbs @workspace: Sandbox::Workspace
      # @rbs @env: Hash[String, String]
      # @rbs @app: Plan::App
      # @rbs @secrets: Secrets
      # @rbs @servers: Hash[[Symbol?, Hash[String, String]], Server]

      # Paths are those of the app in `box`, and `env` is its environment.
      #
      #: (Sandbox::Box, Sandbox::Workspace, Hash[String, String], Plan::App, Secrets) -> void
      def initialize(box, workspace, env, app, secrets)
        @sqlite = Sqlite.new(box)
        @workspace = workspace
        @env = env
        @app = app
        @secrets = secrets
        @servers = {}
      end

      #: (Config) -> engine
      def of(config)
        return sqlite if config.engine == :sqlite

        @servers[[config.engine, config.connection]] ||= new_server(config)
      end

      # Those that have copies.
      #
      #: () -> Array[Server]
      def servers = @servers.values.select(&:open?)

      private

      #: (Config) -> Server
      def new_server(config)
        password = config["password"]
        @secrets.add(password) if password
        kind = SERVERS[config.engine || :other]
        unless kind
          raise InputError.new("The #{config} is #{config.adapter}. Paceline measures only on " \
            "copies, and can copy only SQLite, PostgreSQL and MySQL, so it did not connect.",
            code: :unsupported, remedy: "Name other data with `database:` in paceline.yml.")
        end

        server = kind.new(config, @env, @workspace, force_relay: @app.database_server == "original")
        check_hosts(config, server)
        server
      end

      #: (Config, Server) -> void
      def check_hosts(config, server)
        host = server.hosts.find { |name| !allowed?(name.downcase, server.port) }
        return unless host

        raise InputError.new("The #{config} is #{config.adapter} on the host #{host}, " \
          "which `allow_hosts:` does not name, so Paceline did not connect.",
          code: :host_not_allowed,
          remedy: "Name local data with `database:` in paceline.yml. " \
            "If Paceline may make its copies on that server, add `allow_hosts: [#{host}]`.")
      end

      #: (String, String) -> bool
      def allowed?(host, port)
        return true if host.match?(LOCAL) || @app.allow_hosts.intersect?([host, "#{host}:#{port}"])

        # Outside Compose's network, the same name may be any server.
        Host::Container.inside? && ComposeFile.database_hosts(@app.dir).include?(host)
      end
    end
  end
end
