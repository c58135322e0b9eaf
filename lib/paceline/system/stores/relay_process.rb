# frozen_string_literal: true

require "json"
require "socket"
require_relative "relay_connection"
require_relative "postgresql_connection"
require_relative "mysql_connection"

module Paceline
  module Stores
    # The relay's own process. It forks for each connection, so that none waits for another.
    #
    # Its settings are the `engine`, the server's `address` (`host` and `port`, or `path`), `tls`,
    # the `prefix` of the copies' names, and for MySQL the `others` with their tables.
    class RelayProcess
      # @rbs @settings: Relay::settings

      #: (String) -> void
      def initialize(file)
        @settings = JSON.parse(File.read(file, encoding: Encoding::UTF_8))
      end

      #: () -> void
      def serve
        require "openssl" unless @settings.dig("address", "path")
        mysql = @settings.fetch("engine") == "mysql"
        prefix = @settings.fetch("prefix")
        filter = mysql ? MysqlFilter.new(prefix, @settings["others"]) : PostgresqlFilter.new(prefix)
        connection = mysql ? MysqlConnection : PostgresqlConnection
        listener = UNIXServer.new(@settings.fetch("socket"))
        Signal.trap("CHLD", "IGNORE")
        loop do
          client = listener.accept
          fork { connection.new(client, @settings, filter).run }
          client.close
        end
      end
    end
  end
end
