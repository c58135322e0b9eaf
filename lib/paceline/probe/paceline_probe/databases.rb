# frozen_string_literal: true

module PacelineProbe
  # Points Active Record at the variant's copies.
  module Databases
    ENGINES = [/sqlite|litedb/, /\Apostg/, /\A(mysql2|trilogy)/].freeze #: Array[Regexp]

    # The keys that say where a database is, and those that mean the same to every engine.
    PLACE = /\A(
      url|database|dbname|host|hostaddr|port|socket|service|user|username|password|passfile|ssl\w*
    )\z/x
    PORTABLE = [
      :migrations_paths, :replica, :database_tasks, :pool, :max_connections, :min_connections
    ].freeze #: Array[Symbol]

    # Other environments get this name for their database. No driver may connect to it.
    WITHHELD = "paceline_withheld"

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
        planned_names = planned.map { |own| [own.env_name, name(own)] }
        others = configs.reject { |config| planned_names.include?([config.env_name, name(config)]) }
        planned + others.map { |config| moved(config) }
      end

      #: (untyped) -> String
      def name(config)
        config.respond_to?(:name) ? config.name : config.spec_name
      end

      #: (untyped) -> Hash[Symbol, untyped]
      def values(config)
        hash = config.respond_to?(:configuration_hash) ? config.configuration_hash : config.config
        hash.to_h.symbolize_keys
      end

      # The adapter that the app's models use.
      #
      #: () -> String?
      def adapter
        return unless RailsApp.application && defined?(ActiveRecord::Base)

        pool = ActiveRecord::Base.connection_pool
        pool && values(pool.respond_to?(:db_config) ? pool.db_config : pool.spec)[:adapter].to_s
      rescue
        nil
      end

      private

      #: (untyped) -> Integer?
      def engine(adapter)
        ENGINES.index { |pattern| adapter.to_s =~ pattern }
      end

      #: (untyped) -> bool
      def sqlite?(adapter)
        engine(adapter) == 0
      end

      #: (Hash[String, untyped], Array[untyped]) -> untyped
      def planned_config(plan, configs)
        settings = plan["settings"].map { |key, value| [key.to_sym, value] }.to_h
        own = own_settings(plan, configs, settings[:adapter])
        settings.delete(:adapter) if own[:adapter] && !plan["driver"]
        own = own.reject { |key, _| key.to_s =~ PLACE }.merge(settings)
        own[:readonly] = true if plan["shared"] && sqlite?(own[:adapter])
        build(SETTINGS["rails_env"], plan["name"], with_pool(own))
      end

      # The settings come from the environment that runs, wherever the data is from.
      # If that environment has another engine, only the PORTABLE ones are kept.
      #
      #: (Hash[String, untyped], Array[untyped], String) -> Hash[Symbol, untyped]
      def own_settings(plan, configs, adapter)
        models = [[SETTINGS["rails_env"], plan["name"]], plan["like"]].map do |wanted|
          configs.find { |config| [config.env_name, name(config)] == wanted }
        end.compact.map { |config| values(config) }
        fitting = models.find do |model|
          model[:adapter].nil? || engine(model[:adapter]) == engine(adapter)
        end
        fitting ||= sqlite?(adapter) ? {timeout: 5000} : {} #: Hash[Symbol, untyped]
        fitting.reject { |key, _| PORTABLE.include?(key) }.merge(models.first.to_h.slice(*PORTABLE))
      end

      # Programs that a task starts, such as psql, also get their database's name from here.
      #
      #: (untyped) -> untyped
      def moved(config)
        own = values(config)
        database = own[:database]
        database = sqlite?(own[:adapter]) ? database && Files.database(database) : WITHHELD
        build(config.env_name, name(config), own.except(:dbname).merge(database: database))
      end

      # A thread that waits for a connection would measure the pool, not the app.
      #
      #: (Hash[Symbol, untyped]) -> Hash[Symbol, untyped]
      def with_pool(own)
        keys = pool_keys(own)
        pool = own.fetch(keys.fetch(0), 5).to_i
        threads = Worker.option(:max_threads).to_i
        return own if threads <= pool || pool <= 0

        PacelineProbe.report("pool", "#{pool} to #{threads}")
        own.merge(keys.map { |key| [key, threads] }.to_h)
      end

      # Rails 8.1 renamed `pool` to `max_connections`. It refuses the two with different
      # values, and `pool` beside `min_connections`.
      #
      #: (Hash[Symbol, untyped]) -> Array[Symbol]
      def pool_keys(own)
        config = ActiveRecord::DatabaseConfigurations::HashConfig
        return [:pool] unless config.method_defined?(:max_connections)

        written = [:max_connections, :pool].select { |key| own.key?(key) }
        written.empty? ? [:max_connections] : written
      end

      #: (String, String, Hash[Symbol, untyped]) -> untyped
      def build(env, name, own)
        written = own.except(:url).transform_keys(&:to_s)
        ActiveRecord::DatabaseConfigurations::HashConfig.new(env, name, written)
      end
    end

    Hooks.on("ActiveRecord::DatabaseConfigurations") { |owner| Hooks.patch(owner, Configurations) }
  end
end
