# frozen_string_literal: true

require "json"
require "socket"
require_relative "relayed"
require_relative "postgresql_relayed"
require_relative "mysql_relayed"

module Paceline
  module Stores
    # The relay's own process. It forks for each connection, so that none waits for another.
    #
    # Its settings are the `engine`, the server's `host` and `port` or `path`, its `tls`,
    # the `prefix` of the copies' names, and for MySQL the `others` with their tables.
    class RelayProcess
      # @rbs @settings: Hash[String, untyped]

      #: (String) -> void
      def initialize(file)
        @settings = JSON.parse(File.read(file, encoding: Encoding::UTF_8))
      end

      #: () -> void
      def serve
        require "openssl" unless @settings["path"]
        mysql = @settings.fetch("engine") == "mysql"
        prefix = @settings.fetch("prefix")
        reach = mysql ? MysqlReach.new(prefix, @settings.fetch("others")) : PostgresqlReach.new(prefix)
        listener = UNIXServer.new(@settings.fetch("socket"))
        Signal.trap("CHLD", "IGNORE")
        loop do
          client = listener.accept
          fork { (mysql ? MysqlRelayed : PostgresqlRelayed).new(client, @settings, reach).run }
          client.close
        end
      end
    end
  end
end
