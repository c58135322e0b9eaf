# frozen_string_literal: true

module Paceline
  module Stores
    # Where a database's server may listen: each a `host:port`, or a socket's path.
    # A server on this machine is also behind the sockets that clients try by default.
    module Addresses
      POSTGRESQL_FOLDERS = %w[/run/postgresql /var/run/postgresql /tmp].freeze #: Array[String]
      MYSQL_SOCKETS = %w[
        /run/mysqld/mysqld.sock /var/run/mysqld/mysqld.sock /var/lib/mysql/mysql.sock /tmp/mysql.sock
      ].freeze #: Array[String]

      class << self
        #: (Config, Hash[String, String]) -> Array[String]
        def of(config, env)
          case config.engine
          when :postgresql then postgresql(config, env).uniq
          when :mysql then mysql(config, env).uniq
          else []
          end
        end

        private

        #: (Config, Hash[String, String]) -> Array[String]
        def postgresql(config, env)
          hosts = %w[host hostaddr].flat_map { |key| (config[key] || env["PG#{key.upcase}"]).to_s.split(",") }
          hosts |= ["localhost", *POSTGRESQL_FOLDERS] if hosts.empty? || hosts.any?(Engines::LOCAL)
          ports = (config["port"] || env["PGPORT"] || "5432").split(",")
          hosts.reject(&:empty?).product(ports).map do |host, port|
            host.start_with?("/", "@") ? "#{host}/.s.PGSQL.#{port}" : "#{host}:#{port}"
          end
        end

        #: (Config, Hash[String, String]) -> Array[String]
        def mysql(config, env)
          host = config["host"] || "localhost"
          port = config["port"] || env["MYSQL_TCP_PORT"] || "3306"
          defaults = [env["MYSQL_UNIX_PORT"], *MYSQL_SOCKETS] if host.match?(Engines::LOCAL)
          ["#{host}:#{port}", config["socket"], *defaults].compact
        end
      end
    end
  end
end
