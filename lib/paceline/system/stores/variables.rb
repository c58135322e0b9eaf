# frozen_string_literal: true

require "uri"

module Paceline
  module Stores
    # The variables that name the copies. They replace those that name the originals,
    # so that `psql "$DATABASE_URL"` in `setup:` and an app without Rails find the copy too.
    module Variables
      class << self
        #: (Array[Engines::plan], Hash[String, String]) -> Hash[String, String]
        def of(plans, env)
          found = {} #: Hash[String, String]
          plans.each_with_index do |plan, index|
            config = Config.new("", plan.fetch("name"), plan.fetch("settings"))
            names = ["#{config.name.upcase}_DATABASE_URL"].select { |name| env[name] }
            names << "DATABASE_URL" if index.zero? && needs_url?(config, env["DATABASE_URL"])
            names.each { |name| found[name] = url(config, env[name].to_s) }
            found = clients(config, plan["options"], env).merge(found)
          end
          found
        end

        private

        # An app on SQLite needs DATABASE_URL only to replace one that names a server.
        #
        #: (Config, String?) -> bool
        def needs_url?(config, before)
          config.engine != :sqlite || (!before.nil? && !before.start_with?("sqlite"))
        end

        # For the client programs and libraries. `options` is the folder of MySQL's option file.
        #
        #: (Config, String?, Hash[String, String]) -> Hash[String, String]
        def clients(config, options, env)
          case config.engine
          when :postgresql
            {
              "PGHOST" => config["host"], "PGHOSTADDR" => ("" if env["PGHOSTADDR"]),
              "PGPORT" => config["port"], "PGDATABASE" => config.database,
              "PGUSER" => config["username"], "PGPASSWORD" => config["password"]
            }.compact
          when :mysql
            {
              "MYSQL_HOST" => config["host"], "MYSQL_UNIX_PORT" => config["socket"],
              "MYSQL_HOME" => options, "MARIADB_HOME" => options
            }.compact
          else {}
          end
        end

        # Options of the URL that it replaces, such as the pool's size, stay.
        #
        #: (Config, String) -> String
        def url(config, before)
          path = escape(config.database.to_s).gsub("%2F", "/")
          return "#{config.adapter}:#{path}" if config.engine == :sqlite

          plain_host = config["host"].to_s.match?(/\A[\w.-]+\z/)
          query = config.connection
          query = query.except("username", "password", "host", "port") if plain_host
          if config.engine == :postgresql
            query = query.transform_keys { |key| key.sub("username", "user") }
          end
          pairs = options(before) + query.map { |key, value| "#{key}=#{escape(value)}" }
          base = "#{config.adapter}://#{authority(config) if plain_host}/#{path}"
          pairs.empty? ? base : "#{base}?#{pairs.join("&")}"
        end

        #: (Config) -> String
        def authority(config)
          parts = [config["username"].to_s, config["password"]].compact
          account = parts.map { |part| escape(part) }.join(":")
          address = [config["host"], config["port"]].compact.join(":")
          account.empty? ? address : "#{account}@#{address}"
        end

        #: (String) -> Array[String]
        def options(url)
          url.partition("?").last.split("&").reject do |pair|
            key = pair.partition("=").first
            key.match?(Config::CONNECTION) || %w[user dbname database adapter].include?(key)
          end
        end

        #: (String) -> String
        def escape(value) = URI.encode_www_form_component(value).gsub("+", "%20")
      end
    end
  end
end
