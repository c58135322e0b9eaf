# frozen_string_literal: true

module Paceline
  module Stores
    # Runs `psql` and `pg_dump`.
    class PostgresqlClient < Client
      KEYS = %w[
        host hostaddr port service passfile sslmode sslcert sslkey sslrootcert
      ].freeze #: Array[String]
      PSQL_FLAGS = %w[
        --no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1
      ].freeze #: Array[String]
      DUMP_FLAGS = %w[
        --no-owner --no-privileges --no-comments --no-tablespaces --no-security-labels
        --no-publications --no-subscriptions
      ].freeze #: Array[String]

      # A string literal of SQL.
      #
      #: (String?) -> String
      def self.quote(value) = "E'#{value.to_s.gsub(/['\\]/) { |sign| sign * 2 }}'"

      #: (Config, Hash[String, String]) -> void
      def initialize(config, env)
        own = {"PGPASSWORD" => config["password"], "PGCLIENTENCODING" => "UTF8"}.compact
        super(config, {"PGCONNECT_TIMEOUT" => "30"}.merge(env, own))
      end

      # The same account, with the programs in this folder.
      #
      #: (String) -> PostgresqlClient
      def using(folder)
        PostgresqlClient.new(@config, @env.merge("PATH" => "#{folder}:#{@env["PATH"]}"))
      end

      private

      #: () -> Array[String]
      def folders = PostgresqlPrograms.new(@env).folders

      #: (IO, IO) -> void
      def copy_dump(dump, target) = PostgresqlDump.copy(dump, target)

      #: () -> String
      def package = "postgresql-client"

      #: (String?) -> Array[String]
      def sql_command(database) = [program("psql"), *PSQL_FLAGS, *target(database || "postgres")]

      #: (String, Array[String]) -> Array[String]
      def dump_command(database, flags)
        [program("pg_dump"), *DUMP_FLAGS, *flags, *target(database)]
      end

      # The name goes in the arguments, because a service file would override PGDATABASE.
      #
      #: (String) -> Array[String]
      def target(database)
        names = {"user" => @config["username"], "dbname" => database}.compact
        pairs = @config.values.slice(*KEYS).merge(names).map do |key, value|
          "#{key}='#{value.gsub(/['\\]/) { |sign| "\\#{sign}" }}'"
        end
        ["--no-password", "--dbname=#{pairs.join(" ")}"]
      end
    end
  end
end
