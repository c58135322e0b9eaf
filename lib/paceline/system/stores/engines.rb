# frozen_string_literal: true

module Paceline
  module Stores
    # Finds the engine that holds a database, one for each server and account. It
    # refuses a server on another host before anything connects.
    class Engines
      # Every engine answers `_Engine`. A place is where a box keeps one copy: a file's path or a database's name.
      #
      # @rbs!
      #   interface _Engine
      #     def source: (Config) -> String?
      #     def filled?: (Config) -> bool
      #     def absence: (Config) -> String?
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
      #     def plan: (Config, String) -> Hash[String, untyped]
      #   end
      #   type engine = Object & _Engine

      LOCAL = %r{\A(localhost|127(\.\d+){3}|::1|[/@].*|)\z}i
      SERVERS = {postgresql: Postgresql, mysql: Mysql}.freeze #: Hash[Symbol, singleton(Server)]

      attr_reader :sqlite #: Sqlite

      # @rbs @workspace: Sandbox::Workspace
      # @rbs @env: Hash[String, String]
      # @rbs @app: Plan::App
      # @rbs @secrets: Secrets
      # @rbs @servers: Hash[untyped, Server]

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

        config["password"]&.then { |password| @secrets.add(password) }
        kind = SERVERS[config.engine || :other] or raise InputError, "The #{config} is #{config.adapter}. Paceline measures " \
          "only on copies, and can copy only SQLite, PostgreSQL and MySQL, so it did not connect. " \
          "Name other data with `database:` in paceline.yml."
        @servers[[kind, config.connection.transform_values(&:to_s)]] ||=
          kind.new(config, @env, @workspace, stay: @app.database_server == "original").tap { |server| check(config, server) }
      end

      # Those that have copies.
      #
      #: () -> Array[Server]
      def servers = @servers.values.select(&:open?)

      private

      #: (Config, Server) -> void
      def check(config, server)
        host = server.hosts.find do |name|
          !name.match?(LOCAL) && (@app.allow_hosts & [name.downcase, "#{name.downcase}:#{server.port}"]).empty?
        end
        return unless host

        raise InputError, "The #{config} is #{config.adapter} on the host #{host}, which `allow_hosts:` does not name, " \
          "so Paceline did not connect. Name local data with `database:` in paceline.yml. " \
          "If Paceline may make its copies on that server, add `allow_hosts: [#{host}]`."
      end
    end
  end
end
