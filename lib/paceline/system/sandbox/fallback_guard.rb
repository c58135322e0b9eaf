# frozen_string_literal: true

require "fileutils"
require "shellwords"

module Paceline
  module Sandbox
    # Guards programs other than Ruby, on a system where the kernel cannot show Paceline each
    # connection. Proxy variables point to a closed port. The database clients on the PATH are
    # wrapped, and refuse arguments that name a server.
    class FallbackGuard
      # No server may listen on this port.
      DEAD_END = "http://127.0.0.1:0"
      PROXY_VARIABLES = %w[
        http_proxy https_proxy all_proxy ftp_proxy grpc_proxy
      ].freeze #: Array[String]
      CLIENTS = %w[
        psql pg_restore dropdb createdb vacuumdb reindexdb pgbench
        mysql mysqladmin mysqlimport mariadb mariadb-admin mariadb-import
      ].freeze #: Array[String]

      # @rbs @allow_list: Warden::AllowList
      # @rbs @channel: Channel

      #: (Warden::AllowList, Channel) -> void
      def initialize(allow_list, channel)
        @allow_list = allow_list
        @channel = channel
      end

      #: (Hash[String, String]) -> Hash[String, String]
      def environment(env)
        path = env["PATH"].to_s.split(":")
        env.merge(@allow_list.open? ? {} : proxies, {"PATH" => [clients(path), *path].join(":")})
      end

      private

      #: () -> Hash[String, String]
      def proxies
        lower = PROXY_VARIABLES.to_h { |name| [name, DEAD_END] }
        lower["no_proxy"] = direct.join(",")
        lower.merge(lower.transform_keys(&:upcase))
      end

      # The hosts that skip the proxy. `no_proxy` cannot name ports, so 127.0.0.1 is left out: it
      # would open every local port.
      #
      #: () -> Array[String]
      def direct
        hosts = @allow_list.hosts.map { |entry| Warden::AllowList.split(entry).first }
        hosts.uniq - ["127.0.0.1"]
      end

      # Writes a wrapper for each installed client. Returns their folder.
      #
      #: (Array[String]) -> String
      def clients(path)
        folder = File.join(@channel.folder, "clients")
        FileUtils.mkdir_p(folder)
        CLIENTS.each do |name|
          real = Executable.find(name, path) or next
          File.open(File.join(folder, name), "w", 0o755) { |file| file.write(wrapper(name, real)) }
        end
        folder
      end

      # A client with no server in its arguments uses its variables, which name the copy.
      #
      #: (String, String) -> String
      def wrapper(name, real)
        port = name.start_with?("m") ? "-P" : "-p"
        servers = "-h*|--host*|#{port}*|--port*|-S*|--socket*|--defaults-*"
        events = @channel.events_file.shellescape
        <<~SH
          #!/bin/sh
          for word in "$@"; do
            case $word in
              "$DATABASE_URL") ;;
              #{servers}|postgres*://*|*host=*|*service=*)
                printf 'original\\t%s\\n' 'a server that #{name} was given' >>#{events}
                exit 1 ;;
            esac
          done
          exec #{real.shellescape} "$@"
        SH
      end
    end
  end
end
