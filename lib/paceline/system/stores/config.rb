# frozen_string_literal: true

require "uri"

module Paceline
  module Stores
    # One database, as database.yml or a URL describes it.
    class Config
      ADAPTERS = {
        "sqlite" => "sqlite3", "postgres" => "postgresql", "pg" => "postgresql", "mysql" => "mysql2", "mariadb" => "mysql2"
      }.freeze #: Hash[String, String]
      ENGINES = {sqlite: /sqlite|litedb/, postgresql: /\Apostg/, mysql: /\A(mysql2|trilogy)/}.freeze #: Hash[Symbol, Regexp]
      SYNONYMS = {"user" => "username", "dbname" => "database"}.freeze #: Hash[String, String]

      # The keys that say which server it is, and who asks.
      CONNECTION = /\A(host|hostaddr|port|socket|service|username|password|passfile|ssl\w*)\z/
      URL = %r{
        \A(?<adapter>\w+)://(?:(?<username>[^:@/]*)(?::(?<password>[^/]*))?@)?
        (?:\[(?<host>[^\]]*)\]|(?<host>[^:/?]*))(?::(?<port>\d+))?(?:/(?<database>[^?@]*))?(?:\?(?<query>.*))?\z
      }x

      attr_reader :env #: String
      attr_reader :name #: String
      attr_reader :values #: Hash[String, untyped]

      class << self
        # A text without a scheme is a SQLite file's path.
        #
        #: (String, String, String) -> Config
        def from_url(url, env, name)
          scheme, rest = url.match(/\A(\w+):(.*)/m)&.captures || ["sqlite3", url]
          adapter = adapter(scheme.to_s)
          path = rest.to_s.sub(%r{\A//(?=/)}, "").sub(/\?.*/, "")
          new(env, name, (adapter.match?(ENGINES.fetch(:sqlite)) ? {"database" => path} : parts(url)).merge("adapter" => adapter))
        end

        #: (String) -> String
        def adapter(name) = ADAPTERS.fetch(name.downcase, name.downcase)

        # The URL without its password.
        #
        #: (String) -> String
        def shown(url) = url.sub(%r{(://[^:/@]*:).*@}m, "\\1#{Secrets::MASK}@").gsub(/(password=)[^&]*/, "\\1#{Secrets::MASK}")

        private

        #: (String) -> Hash[String, untyped]
        def parts(url)
          found = url.match(URL)&.named_captures
          unless found
            raise InputError, "`#{shown(url)}` is no database URL. Write it like postgres://user:password@localhost:5432/name, " \
              "with %2F for a / in the password."
          end

          query = found["query"].to_s.split("&").to_h { |pair| [pair.partition("=").first, pair.partition("=").last] }
          found.except("query").compact.merge(query).transform_values { |text| unescape(text) }
        end

        #: (String) -> String
        def unescape(text) = text.b.gsub(/%\h\h/n) { |code| code.delete("%").hex.chr }.force_encoding(Encoding::UTF_8)
      end

      #: (String, String, Hash[String, untyped]) -> void
      def initialize(env, name, values)
        @env = env
        @name = name
        given = values.reject { |_, value| value.to_s.empty? }
        @values = given.transform_keys { |key| SYNONYMS.fetch(key, key) }.merge(given.slice(*SYNONYMS.values))
      end

      #: (String) -> String?
      def [](key) = values[key]&.to_s

      #: () -> String
      def adapter = self["adapter"].to_s

      #: () -> String?
      def database = self["database"]

      #: () -> Symbol?
      def engine = ENGINES.find { |_, pattern| adapter.match?(pattern) }&.first

      #: () -> bool
      def replica? = !!values["replica"]

      #: () -> Hash[String, untyped]
      def connection = values.select { |key, _| key.match?(CONNECTION) }

      #: (Hash[String, untyped]) -> Config
      def with(changes) = Config.new(env, name, values.merge(changes))

      # A new, empty database in its place, where the other one is.
      #
      #: (Config) -> Config
      def beside(other)
        Config.new(env, name, other.connection.merge(values.slice("replica", "writer"), {"adapter" => other.adapter}))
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
