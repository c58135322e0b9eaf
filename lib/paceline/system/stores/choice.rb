# frozen_string_literal: true

module Paceline
  module Stores
    # Chooses which of an app's databases to measure on.
    class Choice
      # By name, with the primary database first.
      attr_reader :configs #: Hash[String, Config]

      # What the user should know about the choice: warnings' codes and messages.
      attr_reader :notes #: Array[[String, String]]

      # @rbs @all: Array[Config]
      # @rbs @app: Plan::App
      # @rbs @engines: Engines
      # @rbs @failures: Array[Error]

      # `all` are the app's configurations, for every environment.
      #
      #: (Array[Config], Plan::App, Engines) -> void
      def initialize(all, app, engines)
        @all = all
        @app = app
        @engines = engines
        @notes = []
        @failures = []
        own = in_env(app.rails_env)
        wanted = app.database
        data = wanted ? named(wanted, own.keys.first || "primary") : detect(own)
        @configs = complete(own, data)
        primary = configs.values.first
        note_empty(primary) if primary
      end

      private

      # Adds the databases of the app's own environment that the chosen data lacks.
      #
      #: (Hash[String, Config], Hash[String, Config]) -> Hash[String, Config]
      def complete(own, data)
        chosen = own.merge(data).transform_values do |config|
          data.value?(config) ? config : usable(config, data.values.fetch(0))
        end
        chosen.transform_values { |config| follow_writer(config, chosen) }
      end

      # The app's own databases if they have data, or else those of development.
      #
      #: (Hash[String, Config]) -> Hash[String, Config]
      def detect(own)
        checked(own)
        state = state(own)
        return own if state == :filled

        development = in_env("development")
        development_state = state(development)
        return fall_back(development) if development_state == :filled

        raise @failures.fetch(0) if state != :empty && development_state != :empty && @failures.any?

        checked((state == :empty) ? own : development)
      end

      #: (Config) -> void
      def note_empty(primary)
        return if @app.setup || @engines.of(primary).filled?(primary)

        message = "The #{primary} has no data, so the schema was loaded into an empty one. " \
          "Fill it with `setup:` in paceline.yml."
        notes << ["empty_database", message]
      end

      # The production account of a new Rails app does not exist on the developer's server.
      #
      #: (Hash[String, Config]) -> Symbol
      def state(configs)
        primary = configs.values.first
        return :none unless primary

        @engines.of(primary).filled?(primary) ? :filled : :empty
      rescue Error => error
        @failures << error
        :unreachable
      end

      #: (Hash[String, Config]) -> Hash[String, Config]
      def fall_back(development)
        why = @failures.any? ? "that Paceline can connect to" : "with data"
        message = "The app has no #{@app.rails_env} database #{why}, " \
          "so it ran on a copy of the development data."
        notes << ["development_data", message]
        checked(development)
      end

      #: (String, String) -> Hash[String, Config]
      def named(wanted, primary)
        return {primary => from_url(wanted, primary)} if wanted.match?(%r{[:/.]})
        return checked(in_env(wanted)) if in_env(wanted).any?

        raise InputError.new("`database: #{wanted}` names no environment of the app's " \
          "database.yml.", code: :bad_value,
          remedy: Spelling.hint(wanted, @all.map(&:env).uniq - ["default"]))
      end

      #: (String, String) -> Config
      def from_url(url, name)
        config = Config.from_url(url, @app.rails_env, name).with("driver" => "true")
        problem = @engines.of(config).problem(config)
        raise InputError.new("`database:` #{problem}", code: :bad_value) if problem

        config
      end

      #: (String) -> Hash[String, Config]
      def in_env(env)
        @all.select { |config| config.env == env }.to_h { |config| [config.name, config] }
      end

      # Fails for an engine that cannot be copied, or a host that is not allowed.
      #
      #: (Hash[String, Config]) -> Hash[String, Config]
      def checked(configs)
        configs.each_value { |config| @engines.of(config) unless writer(config) }
      end

      # A database that the chosen data lacks, such as production's queue, may be unreachable.
      #
      #: (Config, Config) -> Config
      def usable(config, primary)
        @engines.of(config).filled?(config) unless writer(config)
        config
      rescue Error
        message = "The #{config} is out of reach, so an empty one took its place."
        notes << ["empty_database", message]
        config.beside(primary)
      end

      # A replica reads the copy of the database that it replicates.
      #
      #: (Config, Hash[String, Config]) -> Config
      def follow_writer(config, chosen)
        name = writer(config)&.name
        name ? config.with("writer" => name).beside(chosen.fetch(name)) : config
      end

      #: (Config) -> Config?
      def writer(config)
        return unless config.replica?

        writers = in_env(config.env).values.reject(&:replica?)
        same = writers.select { |other| other.database == config.database }
        candidates = (same.any? || config.engine == :sqlite) ? same : writers
        similar = candidates.select { |other| config.name.include?(other.name) }
        similar.max_by { |other| other.name.size } || candidates.first
      end
    end
  end
end
