# frozen_string_literal: true

require "uri"

module Paceline
  module Stores
    # One database, as database.yml or a URL describes it.
    class Config
      ADAPTERS = {
        "sqlite" => "sqlite3", "postgres" => "postgresql", "pg" => "postgresql",
        "mysql" => "mysql2", "mariadb" => "mysql2"
      }.freeze #: Hash[String, String]
      ENGINES = {
        sqlite: /sqlite|litedb/, postgresql: /\Apostg/, mysql: /\A(mysql2|trilogy)/
      }.freeze #: Hash[Symbol, Regexp]
      SYNONYMS = {"user" => "username", "dbname" => "database"}.freeze #: Hash[String, String]

      # In a URL, these stand for themselves. In a form they would not.
      LITERAL = {"+" => "%2B", "%" => "%25"}.freeze #: Hash[String, String]

      # The keys that say which server it is, and which account.
      CONNECTION = /\A(host|hostaddr|port|socket|service|username|password|passfile|ssl\w*)\z/
      URL = %r{
        \A(?<adapter>\w+)://(?:(?<username>[^:@/]*)(?::(?<password>[^/]*))?@)?
        (?:\[(?<host>[^\]]*)\]|(?<host>[^:/?]*))(?::(?<port>\d+))?
        (?:/(?<database>[^?@]*))?(?:\?(?<query>.*))?\z
      }x

      attr_reader :env #: String
      attr_reader :name #: String
      attr_reader :values #: Hash[String, String]

      class << self
        # A text without a scheme is a SQLite file's path.
        #
        #: (String, String, String) -> Config
        def from_url(url, env, name)
          scheme, rest = url.match(/\A(\w+):(.*)/m)&.captures || ["sqlite3", url]
          adapter = adapter(scheme.to_s)
          values = adapter.match?(ENGINES.fetch(:sqlite)) ? file_values(rest.to_s) : parse(url)
          new(env, name, values.merge("adapter" => adapter))
        end

        #: (String) -> String
        def adapter(name) = ADAPTERS.fetch(name.downcase, name.downcase)

        # The URL without its password.
        #
        #: (String) -> String
        def shown(url)
          masked = url.sub(%r{(://[^:/@]*:).*@}m, "\\1#{Secrets::MASK}@")
          masked.gsub(/(password=)[^&]*/, "\\1#{Secrets::MASK}")
        end

        private

        #: (String) -> Hash[String, String]
        def file_values(path) = {"database" => path.sub(%r{\A//(?=/)}, "").sub(/\?.*/, "")}

        #: (String) -> Hash[String, String]
        def parse(url)
          parts = url.match(URL)&.named_captures
          unless parts
            raise InputError.new("`#{shown(url)}` is no database URL.", code: :bad_value,
              remedy: "Write it like postgres://user:password@localhost:5432/name, " \
                "with %2F for a / in the password.")
          end

          query = parts["query"].to_s.split("&").to_h do |pair|
            key, _, value = pair.partition("=")
            [key, value]
          end
          parts.except("query").compact.merge(query).transform_values { |text| unescape(text) }
        end

        #: (String) -> String
        def unescape(text) = URI.decode_www_form_component(text.gsub(/\+|%(?!\h\h)/, LITERAL))
      end

      # Values come from YAML, and become strings. Empty and false ones are left out.
      #
      #: (String, String, Hash[String, untyped]) -> void
      def initialize(env, name, values)
        @env = env
        @name = name
        given = values.select { |_, value| value && value != "" }.transform_values(&:to_s)
        renamed = given.transform_keys { |key| SYNONYMS.fetch(key, key) }
        @values = renamed.merge(given.slice(*SYNONYMS.values))
      end

      #: (String) -> String?
      def [](key) = values[key]

      #: () -> String
      def adapter = self["adapter"].to_s

      #: () -> String?
      def database = self["database"]

      #: () -> Symbol?
      def engine = ENGINES.find { |_, pattern| adapter.match?(pattern) }&.first

      #: () -> bool
      def replica? = values.key?("replica")

      #: () -> Hash[String, String]
      def connection = values.select { |key, _| key.match?(CONNECTION) }

      #: (Hash[String, String]) -> Config
      def with(changes) = Config.new(env, name, values.merge(changes))

      # A new, empty database with this name, on the other one's server.
      #
      #: (Config) -> Config
      def beside(other)
        roles = values.slice("replica", "writer")
        Config.new(env, name, other.connection.merge(roles, {"adapter" => other.adapter}))
      end

      #: () -> String
      def to_s = "#{env} database `#{name}`"

      # An error's message must never show the password.
      #
      #: () -> String
      def inspect = "#<#{self}>"
    end
  end
end
