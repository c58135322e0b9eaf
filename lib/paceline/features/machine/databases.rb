# frozen_string_literal: true

module Paceline
  module Machine
    # Checks the free connections of the database servers that an app or a flag names.
    # It connects only to a server on this machine, and does not search for servers.
    class Databases
      NAME = "database connections"
      EXAMPLE = "paceline doctor --database postgres://USER@localhost/NAME"
      SPARE = 10
      REMEDIES = {
        postgresql: "sudo -u postgres psql -c 'ALTER SYSTEM SET max_connections = %d' " \
          "&& sudo service postgresql restart",
        mysql: "sudo mysql -e 'SET GLOBAL max_connections = %d'"
      }.freeze #: Hash[Symbol, String]

      # @rbs @app: Plan::App
      # @rbs @url: String?
      # @rbs @wanted: Integer
      # @rbs @env: Hash[String, String]
      # @rbs @secrets: Secrets

      # `url` takes the place of the app's own databases.
      #
      #: (Plan::App, String?, Integer) -> void
      def initialize(app, url, cores)
        @app = app
        @url = url || (app.database if app.database&.match?(%r{[:/.]}))
        @wanted = 2 * cores * 3 + SPARE
        @env = Sandbox::Launch.user_env
        @secrets = Secrets.new
      end

      #: () -> Array[Finding]
      def findings
        url = @url
        url ? judge([Stores::Config.from_url(url, "named", "primary")]) : of_app
      end

      private

      #: () -> Array[Finding]
      def of_app
        file = File.join(@app.dir, "config/database.yml")
        return judge([]) unless File.file?(file)

        environments = [@app.database || @app.rails_env, "development"].uniq
        judge(Stores::DatabaseFile.new(file, @env).configs(environments))
      rescue Error => error
        [unknown(error.message)]
      end

      # A production account often does not exist where the development one does, so one answer
      # is enough for each server.
      #
      #: (Array[Stores::Config]) -> Array[Finding]
      def judge(configs)
        return [unknown("No app or flag names a database.")] if configs.empty?

        servers = configs.group_by { [_1.engine, _1["host"], _1["port"], _1["socket"]] }
        servers.values.map do |same|
          answers = same.uniq(&:connection).map { |config| ask(config) }
          answers.find { |finding| finding.status != :unknown } || answers.fetch(0)
        end
      end

      #: (Stores::Config) -> Finding
      def ask(config)
        return Finding.new(NAME, :ok, "SQLite has no limit", nil, nil) if config.engine == :sqlite

        settings = [config.adapter, *config.connection.values].join(" ")
        if settings.include?(Stores::DatabaseFile::CODE)
          return unknown("The #{config} is set by Ruby code, which doctor does not run.")
        end

        kind = Stores::Engines::SERVERS[config.engine || :other]
        return unknown("The #{config} is neither PostgreSQL nor MySQL.") unless kind

        password = config["password"]
        @secrets.add(password) if password
        Sandbox::Workspace.open { |workspace| count(config, kind.new(config, @env, workspace)) }
      end

      #: (Stores::Config, Stores::Server) -> Finding
      def count(config, server)
        unless server.hosts.all?(Stores::Engines::LOCAL)
          return unknown("The #{config} is not on this machine, so doctor did not connect.")
        end

        value = "#{server.free} free in #{server}"
        return Finding.new(NAME, :ok, value, nil, nil) if server.free >= @wanted

        reason = "All variants are up at once, and two with 3 threads for each core " \
          "want #{@wanted}, with some to spare."
        remedy = format(REMEDIES.fetch(config.engine || :other), [@wanted * 2, 200].max)
        Finding.new(NAME, :warning, value, reason, remedy)
      rescue Error => error
        unknown("#{server} did not answer. #{error.message}")
      end

      #: (String) -> Finding
      def unknown(reason) = Finding.new(NAME, :unknown, nil, @secrets.scrub(reason), EXAMPLE)
    end
  end
end
