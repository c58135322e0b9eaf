# frozen_string_literal: true

require_relative "../probe/paceline_probe/sqlite_copy"

module Paceline
  module Sandbox
    # Chooses which of an app's databases to measure on, and copies them into a box.
    class DataCopy
      # @rbs!
      #   type config = Hash[String, untyped]

      LOCAL = %r{\A(localhost|127\.[\d.]+|::1|/.*|)\z}

      # What the user should know about the choice: a warning's code and message.
      attr_reader :note #: [String, String]?

      # The names of the databases that have no tables yet.
      attr_reader :empty #: Array[String]

      # @rbs @configs: Array[config]
      # @rbs @app: Plan::App
      # @rbs @box: Box
      # @rbs @chosen: Hash[String, config]

      #: (String, String) -> void
      def self.database(source, target)
        return if PacelineProbe::SqliteCopy.call(source, target)

        raise Error, "#{source} kept changing while it was being copied. Stop the program that writes to it, and try again."
      rescue Errno::EACCES
        raise InputError, "Cannot read the database #{source}. Run Paceline as a user who may, or name another with `database:`."
      end

      # `configs` are all of the app's database configurations, as the survey found them.
      #
      #: (Array[config], Plan::App, Box) -> void
      def initialize(configs, app, box)
        @configs = configs
        @app = app
        @box = box
        @chosen = choose
        @empty = @chosen.reject { |_, config| filled?(config) || config["replica"] }.keys
      end

      #: () -> void
      def copy
        @chosen.each_value.select { |config| filled?(config) }.uniq { |config| source(config) }.each do |config|
          DataCopy.database(source(config).to_s, File.join(@box.data, file(config)))
        end
        drop_originals
      end

      # For the probe: each database's name, whose settings it takes, and its file.
      #
      #: (String) -> Array[Hash[String, untyped]]
      def plan(data_dir)
        @chosen.map do |name, config|
          {"name" => name, "like" => config.values_at("env", "name"), "path" => File.join(data_dir, file(config))}
        end
      end

      private

      #: () -> Hash[String, config]
      def choose
        own = of(@app.rails_env)
        wanted = @app.database
        return own.merge(named_source(wanted, own.keys.first || "primary")) if wanted

        own.each_value { |config| check(config) }
        development = of("development")
        return own if own.values.first&.then { |config| filled?(config) } || development.empty?
        return fall_back(own, development) if development.values.first&.then { |config| sqlite?(config) && filled?(config) }

        unless @app.setup
          @note = ["empty_database",
            "The app has no data, so its schema was loaded into an empty database. Fill it with `setup:` in paceline.yml."]
        end
        own.empty? ? development.each_value { |config| check(config) } : own
      end

      #: (Hash[String, config], Hash[String, config]) -> Hash[String, config]
      def fall_back(own, development)
        development.each_value { |config| check(config) }
        @note = ["development_data",
          "The app has no #{@app.rails_env} database with data, so it ran on a copy of the development data."]
        own.merge(development)
      end

      #: (String, String) -> Hash[String, config]
      def named_source(wanted, primary)
        found = wanted.match?(%r{[:/.]}) ? {primary => from_url(wanted, primary)} : of(wanted)
        if found.empty?
          raise InputError, "`database: #{wanted}` names no environment of the app's database.yml. " \
            "#{Spelling.hint(wanted, @configs.map { |config| config["env"] }.uniq - ["default"])}"
        end
        found.each_value { |config| check(config) }
      end

      #: (String, String) -> config
      def from_url(url, name)
        adapter, rest = url.match(/\A(\w+):(.*)/m)&.captures || ["sqlite3", url]
        path = rest.to_s.sub(%r{\A//(?=/)}, "").sub(/\?.*/, "")
        host = url[%r{//(?:.*@)?([^:/?]*)}, 1]
        config = {"env" => @app.rails_env, "name" => name, "adapter" => adapter, "database" => path, "host" => host}
        return config if !sqlite?(config) || File.file?(source(config).to_s)

        raise InputError, "`database:` names #{source(config)}, and there is no such file. Check the path."
      end

      #: (String) -> Hash[String, config]
      def of(env) = @configs.select { |config| config["env"] == env }.to_h { |config| [config["name"], config] }

      #: (config) -> void
      def check(config)
        return if sqlite?(config)

        host = config["host"].to_s
        what = "The #{config["env"]} database `#{config["name"]}` is #{config["adapter"]}"
        allowed = host.match?(LOCAL) || @app.allow_hosts.include?(host.downcase)
        remote = " on the host #{host}, which `allow_hosts:` does not name" unless allowed
        raise InputError, "#{what}#{remote}. Paceline measures only on copies, and can copy only SQLite, " \
          "so it did not connect. " \
          "Name SQLite data with `database:` in paceline.yml."
      end

      #: (config) -> bool
      def sqlite?(config) = config["adapter"].match?(/sqlite|litedb/)

      #: (config) -> String?
      def source(config)
        path = config["database"].to_s.sub(%r{\Afile:(//)?([^?]*).*}, "\\2")
        @box.original(path) if sqlite?(config) && !path.empty? && path != ":memory:"
      end

      # A database is filled if it has a table besides Rails' own two.
      #
      #: (config) -> bool
      def filled?(config)
        path = source(config)
        return false unless path && File.file?(path)
        return true unless File.readable?(path)

        [path, "#{File.realpath(path)}-wal"].select { |part| File.file?(part) }.any? do |part|
          File.size(part) > 1 << 20 ||
            File.binread(part).match?(/CREATE TABLE (?!(IF NOT EXISTS )?"?(schema_migrations|ar_internal_metadata|sqlite_))/in)
        end
      end

      # Configurations that share a file, as a replica does, share its copy.
      #
      #: (config) -> String
      def file(config)
        name, = @chosen.find { |_, other| other.equal?(config) || (source(config) && source(other) == source(config)) }
        "#{name.to_s.gsub(/\W/, "_")}.sqlite3"
      end

      # The copy of the checkout needs no second copy of each database.
      #
      #: () -> void
      def drop_originals
        originals = @configs.select { |config| %W[development test #{@app.rails_env}].include?(config["env"]) }
        originals.filter_map { |config| source(config) }.each do |path|
          next unless path.start_with?("#{@box.origin}/")

          copy = File.join(@box.root, path.delete_prefix(@box.origin))
          next unless File.file?(copy) && File.realpath(copy).start_with?("#{@box.root}/")

          FileUtils.rm_f(["", "-wal", "-shm", "-journal"].map { |suffix| copy + suffix })
        end
      end
    end
  end
end
