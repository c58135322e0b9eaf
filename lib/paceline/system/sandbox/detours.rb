# frozen_string_literal: true

require "fileutils"
require "shellwords"

module Paceline
  module Sandbox
    # Where the kernel cannot show Paceline each connection, this closes the usual ways out
    # for programs that are not Ruby: proxy variables lead nowhere, and the database
    # clients on the PATH refuse to be pointed at a server.
    class Detours
      # No server may listen on this port.
      DEAD_END = "http://127.0.0.1:0"
      PROXY_VARIABLES = %w[http_proxy https_proxy all_proxy ftp_proxy grpc_proxy].freeze #: Array[String]
      CLIENTS = %w[
        psql pg_restore dropdb createdb vacuumdb reindexdb pgbench
        mysql mysqladmin mysqlimport mariadb mariadb-admin mariadb-import
      ].freeze #: Array[String]

      # @rbs @reach: Warden::Reach
      # @rbs @channel: Channel

      #: (Warden::Reach, Channel) -> void
      def initialize(reach, channel)
        @reach = reach
        @channel = channel
      end

      #: (Hash[String, String]) -> Hash[String, String]
      def environment(env)
        path = env["PATH"].to_s.split(":")
        env.merge(@reach.open? ? {} : proxies, {"PATH" => [clients(path), *path].join(":")})
      end

      private

      #: () -> Hash[String, String]
      def proxies
        lower = PROXY_VARIABLES.to_h { |name| [name, DEAD_END] }.merge("no_proxy" => direct.join(","))
        lower.merge(lower.transform_keys(&:upcase))
      end

      # These variables know no ports, so loopback stays behind the dead end unless the user has allowed it.
      #
      #: () -> Array[String]
      def direct = @reach.hosts.map { |entry| Warden::Reach.split(entry).first }.uniq - ["127.0.0.1"]

      # The folder of the stand-ins.
      #
      #: (Array[String]) -> String
      def clients(path)
        folder = File.join(@channel.folder, "clients")
        FileUtils.mkdir_p(folder)
        CLIENTS.each do |name|
          real = Executable.find(name, path) or next
          File.open(File.join(folder, name), "w", 0o755) { |file| file.write(stand_in(name, real)) }
        end
        folder
      end

      # Without a server in its arguments, a client takes that of the copy from its variables.
      #
      #: (String, String) -> String
      def stand_in(name, real)
        port = name.start_with?("m") ? "-P" : "-p"
        <<~SH
          #!/bin/sh
          for word in "$@"; do
            case $word in
              "$DATABASE_URL") ;;
              -h*|--host*|#{port}*|--port*|-S*|--socket*|--defaults-*|postgres*://*|*host=*|*service=*)
                printf 'original\\t%s\\n' 'a server that #{name} was given' >>#{@channel.events_file.shellescape}
                exit 1 ;;
            esac
          done
          exec #{real.shellescape} "$@"
        SH
      end
    end
  end
end
