# frozen_string_literal: true

require "uri"

module Paceline
  module Stores
    # The variables that name the copies. They replace those that name the originals,
    # so that `psql "$DATABASE_URL"` in `setup:` and an app without Rails find the copy too.
    module Variables
      class << self
        #: (Array[Hash[String, untyped]], Hash[String, String]) -> Hash[String, String]
        def of(plans, env)
          found = {} #: Hash[String, String]
          plans.each_with_index do |plan, index|
            config = Config.new("", plan.fetch("name"), plan.fetch("settings"))
            names = ["#{config.name.upcase}_DATABASE_URL"].select { |name| env[name] }
            names << "DATABASE_URL" if index.zero? && (config.engine != :sqlite || env["DATABASE_URL"]&.match?(/\A(?!sqlite)/))
            names.each { |name| found[name] = url(config, env[name].to_s) }
            found = clients(config, plan["options"], env).merge(found)
          end
          found
        end

        private

        # For the client programs and libraries. `options` is the folder of MySQL's option file.
        #
        #: (Config, String?, Hash[String, String]) -> Hash[String, String]
        def clients(config, options, env)
          case config.engine
          when :postgresql
            {"PGHOST" => config["host"], "PGPORT" => config["port"], "PGUSER" => config["username"],
             "PGPASSWORD" => config["password"], "PGDATABASE" => config.database, "PGHOSTADDR" => ("" if env["PGHOSTADDR"])}.compact
          when :mysql
            {"MYSQL_HOST" => config["host"], "MYSQL_UNIX_PORT" => config["socket"],
             "MYSQL_HOME" => options, "MARIADB_HOME" => options}.compact
          else {}
          end
        end

        # Options of the URL that it replaces, such as the pool's size, stay.
        #
        #: (Config, String) -> String
        def url(config, before)
          return "#{config.adapter}:#{escape(config.database).gsub("%2F", "/")}" if config.engine == :sqlite

          host = config["host"] if config["host"]&.match?(/\A[\w.-]+\z/)
          named = host ? %w[username password host port] : [] #: Array[String]
          query = config.connection.except(*named).transform_keys { |key| key.sub("username", "user") }
          query = query.transform_keys { |key| key.sub("user", "username") } if config.engine == :mysql
          pairs = options(before) + query.map { |key, value| "#{key}=#{escape(value)}" }
          "#{config.adapter}://#{authority(config) if host}/#{config.database}#{"?" if pairs.any?}#{pairs.join("&")}"
        end

        #: (Config) -> String
        def authority(config)
          account = [config["username"].to_s, *config["password"]].map { |part| escape(part) }.join(":")
          "#{"#{account}@" unless account.empty?}#{[config["host"], *config["port"]].join(":")}"
        end

        #: (String) -> Array[String]
        def options(url)
          url.partition("?").last.split("&").reject do |pair|
            key = pair.partition("=").first
            key.match?(Config::CONNECTION) || %w[user dbname database adapter].include?(key)
          end
        end

        #: (untyped) -> String
        def escape(value) = URI.encode_www_form_component(value.to_s).gsub("+", "%20")
      end
    end
  end
end
