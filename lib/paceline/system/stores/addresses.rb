# frozen_string_literal: true

module Paceline
  module Stores
    # Where a database's server may listen: each a `host:port`, or a socket's path.
    # A server on this machine is also behind the sockets that clients try by default.
    module Addresses
      POSTGRESQL_FOLDERS = %w[/run/postgresql /var/run/postgresql /tmp].freeze #: Array[String]
      MYSQL_SOCKETS = %w[
        /run/mysqld/mysqld.sock /var/run/mysqld/mysqld.sock
        /var/lib/mysql/mysql.sock /tmp/mysql.sock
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

        # The servers that are known before any of the app's code has run: those in `urls`,
        # in variables such as DATABASE_URL, and in the plain parts of database.yml.
        #
        #: (String, Hash[String, String], Array[String?]) -> Array[String]
        def declared(app_dir, env, urls)
          variables = env.select { |name, _| name.end_with?("DATABASE_URL") }
          configs = (urls + variables.values).filter_map { |url| from_url(url.to_s) }
          configs += from_file("#{app_dir}/config/database.yml", env.except("DATABASE_URL"))
          addresses = configs.flat_map { |config| of(config, env) }
          addresses.reject { |address| address.include?(DatabaseFile::CODE) }.uniq
        end

        private

        # A bad URL is reported later, if the run needs it.
        #
        #: (String) -> Config?
        def from_url(url)
          Config.from_url(url, "", "")
        rescue InputError
          nil
        end

        # A file that needs its Ruby code is read later, by the app itself.
        #
        #: (String, Hash[String, String]) -> Array[Config]
        def from_file(path, env)
          File.file?(path) ? DatabaseFile.new(path, env).configs : []
        rescue Error
          []
        end

        #: (Config, Hash[String, String]) -> Array[String]
        def postgresql(config, env)
          lists = [config["host"] || env["PGHOST"], config["hostaddr"] || env["PGHOSTADDR"]]
          hosts = lists.compact.flat_map { |list| list.split(",") }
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
          named = ["#{host}:#{port}", config["socket"]].compact
          return named unless host.match?(Engines::LOCAL)

          named + [env["MYSQL_UNIX_PORT"]].compact + MYSQL_SOCKETS
        end
      end
    end
  end
end
