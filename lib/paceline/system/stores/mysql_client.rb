# frozen_string_literal: true

require "securerandom"

module Paceline
  module Stores
    # The client programs of MySQL or MariaDB, set up for one server and account.
    # They read a private file alone, so that no ~/.my.cnf can send them elsewhere.
    class MysqlClient
      OPTIONS = {
        "port" => "port", "socket" => "socket", "username" => "user", "password" => "password",
        "sslca" => "ssl-ca", "sslcert" => "ssl-cert", "sslkey" => "ssl-key"
      }.freeze #: Hash[String, String]
      DUMP = %w[
        --single-transaction --skip-lock-tables --skip-add-locks --skip-comments --no-tablespaces --hex-blob
      ].freeze #: Array[String]

      attr_reader :client #: Client

      # @rbs @config: Config
      # @rbs @file: String
      # @rbs @first: String?

      # A line of an option file.
      #
      #: (String, untyped) -> String
      def self.option(key, value) = %(#{key}="#{value.to_s.gsub(/["\\]/) { |sign| "\\#{sign}" }.gsub("\n") { "\\n" }}")

      # Each session begins with the statement `first`.
      #
      #: (Config, Hash[String, String], String, ?first: String?) -> void
      def initialize(config, env, folder, first: nil)
        @config = config
        @first = first
        @client = Client.new(env.except("MYSQL_HOST").merge("MYSQL_TEST_LOGIN_FILE" => File::NULL), "mariadb-client")
        @file = File.join(folder, "mysql-#{SecureRandom.hex(4)}.cnf")
        File.open(@file, "w", 0o600) { |file| file.write(options) }
      end

      # The lines that the statements print.
      #
      #: (String, ?String?) -> Array[String]
      def run(sql, database = nil) = @client.run(mysql(database), sql).lines(chomp: true)

      #: (String, *String) -> String
      def dump(database, *flags) = @client.run(mysqldump(database, flags))

      # Copies the rows into a database of the other's, between two pieces of the schema.
      #
      #: (String, MysqlClient, String, Array[String], before: String, after: String) -> void
      def copy(from, other, to, flags, before:, after:)
        @client.pipe(mysqldump(from, flags), other.client, other.mysql(to), before: before, after: after)
      end

      #: (String) -> IO
      def hold(sql) = @client.hold(mysql(nil), sql)

      #: (String?) -> Array[String]
      def mysql(database)
        flags = %w[--batch --raw --skip-column-names --unbuffered --connect-timeout=30]
        flags << "--database=#{database}" if database
        flags << "--init-command=#{@first}" if @first
        [@client.program("mariadb", "mysql"), "--defaults-file=#{@file}", *flags]
      end

      private

      #: (String, Array[String]) -> Array[String]
      def mysqldump(database, flags)
        [@client.program("mariadb-dump", "mysqldump"), "--defaults-file=#{@file}", *DUMP, *flags, "--", database]
      end

      # To mysql2, `localhost` means the socket; Trilogy takes any host for TCP.
      #
      #: () -> String
      def options
        values = @config.values.slice(*OPTIONS.keys).transform_keys { |key| OPTIONS.fetch(key) }
        values["host"] = @config["host"] || "localhost"
        values["protocol"] = "tcp" if @config.adapter == "trilogy" && @config["host"] && !@config["socket"]
        values["host"] = "localhost" if @config.adapter == "trilogy" && @config["socket"]
        lines = values.map { |key, value| MysqlClient.option(key, value) }
        <<~TEXT
          [client]
          #{lines.join("\n")}
          default-character-set=utf8mb4
          max-allowed-packet=1G
          [mysqldump]
          loose-set-gtid-purged=OFF
          loose-column-statistics=0
        TEXT
      end
    end
  end
end
