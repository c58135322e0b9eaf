# frozen_string_literal: true

module PacelineProbe
  # Points Active Record at the variant's copies, and stops the drivers of
  # database servers, which connect from C and so pass the network guard.
  module Databases
    # Every configuration passes through here, from database.yml, DATABASE_URL
    # or `url:`. So tasks that delete a database's file also see only the copy.
    module Configurations
      private

      #: (untyped) -> Array[untyped]
      def build_configs(configs)
        Databases.rewrite(super) # steep:ignore
      end
    end

    # @rbs!
    #   attr_accessor self.surveying: bool?

    class << self
      # Set while Paceline reads the configurations as the app wrote them.
      attr_accessor :surveying

      #: (Array[untyped]) -> Array[untyped]
      def rewrite(configs)
        return configs if surveying

        planned = SETTINGS.fetch("databases", []).map { |plan| planned_config(plan, configs) }
        others = configs.reject { |config| planned.any? { |own| own.env_name == config.env_name && name(own) == name(config) } }
        planned + others.map { |config| sqlite?(config) ? moved(config) : config }
      end

      #: (untyped) -> String
      def name(config)
        config.respond_to?(:name) ? config.name : config.spec_name
      end

      #: (untyped) -> Hash[Symbol, untyped]
      def values(config)
        (config.respond_to?(:configuration_hash) ? config.configuration_hash : config.config).to_h.symbolize_keys
      end

      #: (String) -> bot
      def refuse(driver)
        PacelineProbe.report("database", driver)
        raise Refused, "Paceline stopped a connection through #{driver}: it cannot copy that server's data."
      end

      private

      #: (untyped) -> bool
      def sqlite?(config)
        (values(config)[:adapter].to_s =~ /sqlite|litedb/) ? true : false
      end

      #: (Hash[String, untyped], Array[untyped]) -> untyped
      def planned_config(plan, configs)
        model = configs.find { |config| [config.env_name, name(config)] == plan["like"] }
        own = model ? values(model) : {} #: Hash[Symbol, untyped]
        own = own.slice(:migrations_paths, :replica).merge(adapter: "sqlite3", timeout: 5000) unless model && sqlite?(model)
        shared = SETTINGS["shared"] if SETTINGS.dig("shared", "name") == plan["name"]
        own = own.merge(shared ? {database: shared["path"], readonly: true} : {database: plan["path"]})
        build(SETTINGS["rails_env"], plan["name"], with_pool(own))
      end

      #: (untyped) -> untyped
      def moved(config)
        own = values(config)
        build(config.env_name, name(config), own.merge(database: own[:database] && Files.database(own[:database])))
      end

      # A thread that waits for a connection would measure the pool, not the app.
      #
      #: (Hash[Symbol, untyped]) -> Hash[Symbol, untyped]
      def with_pool(own)
        key = own.key?(:max_connections) ? :max_connections : :pool
        pool = own.fetch(key, 5).to_i
        threads = Worker.option(:max_threads).to_i
        return own if threads <= pool || pool <= 0

        PacelineProbe.report("pool", "#{pool} to #{threads}")
        own.merge(key => threads)
      end

      #: (String, String, Hash[Symbol, untyped]) -> untyped
      def build(env, name, own)
        ActiveRecord::DatabaseConfigurations::HashConfig.new(env, name, own.except(:url).transform_keys(&:to_s))
      end
    end

    Hooks.on("ActiveRecord::DatabaseConfigurations") { |configurations| configurations.prepend(Configurations) }

    Hooks.on("PG::Connection") do |connection|
      Hooks.before(connection.singleton_class, :new, :connect, :open, :connect_start, :sync_connect, :async_connect) do
        Databases.refuse("pg")
      end
    end

    {"Mysql2::Client" => "mysql2", "Trilogy" => "trilogy", "TinyTds::Client" => "tiny_tds",
     "RedisClient::HiredisConnection" => "hiredis", "Redis::Connection::Hiredis" => "hiredis"}.each do |name, driver|
      Hooks.on(name) { |client| Hooks.before(client, :initialize) { Databases.refuse(driver) } }
    end
  end
end
