# frozen_string_literal: true

module Paceline
  module Stores
    # PostgreSQL's client programs, set up for one server and account.
    class Psql
      KEYS = %w[host hostaddr port service passfile sslmode sslcert sslkey sslrootcert].freeze #: Array[String]
      FLAGS = %w[--no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1].freeze #: Array[String]
      DUMP = %w[
        --no-owner --no-privileges --no-comments --no-tablespaces --no-security-labels --no-publications --no-subscriptions
      ].freeze #: Array[String]

      attr_reader :client #: Client

      # @rbs @config: Config

      #: (String) -> String
      def self.text(value) = "E'#{value.gsub(/['\\]/) { |sign| sign * 2 }}'"

      #: (Config, Hash[String, String]) -> void
      def initialize(config, env)
        @config = config
        own = {"PGPASSWORD" => config["password"], "PGCLIENTENCODING" => "UTF8"}.compact
        @client = Client.new({"PGCONNECT_TIMEOUT" => "30"}.merge(env, own), "postgresql-client")
      end

      # The lines that the statements print.
      #
      #: (String, ?String) -> Array[String]
      def run(sql, database = "postgres") = @client.run(psql(database), sql).lines(chomp: true)

      # The same for a database of the user's, in a session that cannot write.
      #
      #: (String, String) -> Array[String]
      def read(sql, database) = run("SET default_transaction_read_only = on;\n#{sql}", database)

      # Copies into a database of the other's, between two pieces of SQL. pg_dump reads one
      # snapshot, while others go on writing.
      #
      #: (String, Psql, String, before: String, after: String) -> void
      def copy(from, other, to, before:, after:)
        dump = [@client.program("pg_dump"), *DUMP, *target(from)]
        @client.pipe(dump, other.client, other.psql(to), before: "SET synchronous_commit = off;\n#{before}", after: after)
      end

      #: (String) -> IO
      def hold(sql) = @client.hold(psql("postgres"), sql)

      #: (String) -> Array[String]
      def psql(database) = [@client.program("psql"), *FLAGS, *target(database)]

      private

      # The name goes in the arguments, as a service file would win over PGDATABASE.
      #
      #: (String) -> Array[String]
      def target(database)
        pairs = @config.values.slice(*KEYS).merge({"user" => @config["username"], "dbname" => database}.compact)
        quoted = pairs.map { |key, value| "#{key}='#{value.to_s.gsub(/['\\]/) { |sign| "\\#{sign}" }}'" }
        ["--no-password", "--dbname=#{quoted.join(" ")}"]
      end
    end
  end
end
