# frozen_string_literal: true

require "securerandom"

module Paceline
  module Stores
    # Runs the client programs of MySQL or MariaDB. They read only a private option
    # file, so that no ~/.my.cnf can send them to another server.
    class MysqlClient < Client
      OPTIONS = {
        "port" => "port", "socket" => "socket", "username" => "user", "password" => "password"
      }.freeze #: Hash[String, String]
      SQL_FLAGS = %w[
        --batch --raw --skip-column-names --unbuffered --connect-timeout=30
      ].freeze #: Array[String]
      DUMP_FLAGS = %w[
        --single-transaction --skip-lock-tables --skip-add-locks --skip-comments
        --no-tablespaces --hex-blob
      ].freeze #: Array[String]

      # @rbs @file: String
      # @rbs @init_command: String?

      # A line of an option file.
      #
      #: (String, String) -> String
      def self.option(key, value)
        escaped = value.gsub(/["\\]/) { |sign| "\\#{sign}" }.gsub("\n") { "\\n" }
        %(#{key}="#{escaped}")
      end

      # The option file goes in `folder`. Each session begins with the `init_command`.
      #
      #: (Config, Hash[String, String], String, ?init_command: String?) -> void
      def initialize(config, env, folder, init_command: nil)
        super(config, env.except("MYSQL_HOST").merge("MYSQL_TEST_LOGIN_FILE" => File::NULL))
        @init_command = init_command
        @file = File.join(folder, "mysql-#{SecureRandom.hex(4)}.cnf")
        File.open(@file, "w", 0o600) { |file| file.write(options) }
      end

      # Unless they verify the server's name, MariaDB's clients go on without TLS if the
      # server offers none.
      #
      #: () -> void
      def check_tls
        return unless tcp? && MysqlTls.new(@config).required?
        return if run("SHOW SESSION STATUS LIKE 'Ssl_cipher';").join.match?(/\t\S/)

        raise Error.new("The server offers no TLS, and the app's settings ask for it.",
          code: :database_failed)
      end

      private

      #: () -> String
      def package = "mariadb-client"

      #: (String?) -> Array[String]
      def sql_command(database)
        command = [program("mariadb", "mysql"), "--defaults-file=#{@file}", *SQL_FLAGS]
        command << "--database=#{database}" if database
        command << "--init-command=#{@init_command}" if @init_command
        command
      end

      #: (String, Array[String]) -> Array[String]
      def dump_command(database, flags)
        dumper = program("mariadb-dump", "mysqldump")
        [dumper, "--defaults-file=#{@file}", *DUMP_FLAGS, *flags, "--", database]
      end

      # To mysql2, `localhost` means the socket. Trilogy uses TCP unless it is given a socket.
      #
      #: () -> bool
      def tcp?
        return false unless @config["host"]

        (@config.adapter == "trilogy") ? !@config["socket"] : @config["host"] != "localhost"
      end

      # A socket needs no TLS.
      #
      #: () -> Hash[String, String]
      def transport
        return {"host" => "localhost", "loose-ssl-verify-server-cert" => "0"} unless tcp?

        address = {"host" => @config["host"].to_s, "protocol" => "tcp"}
        address.merge(MysqlTls.new(@config).client_options)
      end

      #: () -> String
      def options
        values = @config.values.slice(*OPTIONS.keys).transform_keys { |key| OPTIONS.fetch(key) }
        lines = values.merge(transport).map { |key, value| MysqlClient.option(key, value) }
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
