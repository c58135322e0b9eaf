# frozen_string_literal: true

module PacelineProbe
  # Sends the app's Redis and Memcached clients to the variant's own servers,
  # wherever it points them. Those servers need no account and no TLS.
  module Services
    PORTS = SETTINGS["services"].to_h #: Hash[String, Integer]
    ELSEWHERE = %w[
      url path ssl ssl_params ssl_context username password sentinels
    ].freeze #: Array[String]

    class << self
      #: (untyped) -> Hash[untyped, untyped]
      def local(options)
        options.to_h.reject { |key, _| ELSEWHERE.include?(key.to_s) }
      end

      # The number of the database stays.
      #
      #: (Hash[Symbol, untyped]) -> Hash[Symbol, untyped]
      def redis(options)
        url = options[:url].to_s
        number = options[:db] || url[/[?&]db=(\d+)/, 1] || url[%r{\A(?!unix)\w+://[^/]*/(\d+)}, 1]
        local(options).merge(host: "127.0.0.1", port: PORTS["redis"], db: number.to_i)
      end
    end

    # For redis-client, and so for redis 5 and Sidekiq 7.
    module RedisConfig
      #: (**untyped) -> void
      def initialize(**options)
        super(**Services.redis(options)) # steep:ignore
      end
    end

    # For redis 3 and 4.
    module RedisOptions
      private

      #: (untyped) -> Hash[Symbol, untyped]
      def _parse_options(options)
        Services.redis(super).merge(scheme: "redis") # steep:ignore
      end
    end

    if PORTS["redis"]
      Hooks.on("RedisClient::Config") { |config| Hooks.patch(config, RedisConfig) }
      Hooks.on("Redis::Client") { |client| Hooks.patch(client, RedisOptions) }
    end

    if PORTS["memcached"]
      Hooks.on("Dalli::Client") do |client|
        Hooks.before(client, :initialize) do |arguments|
          %w[MEMCACHE_USERNAME MEMCACHE_PASSWORD].each { |name| ENV.delete(name) }
          arguments.replace(["127.0.0.1:#{PORTS["memcached"]}", Services.local(arguments[1])])
        end
      end
    end

    # Hiredis connects from C, so the network guard does not see it.
    Hooks.on("RedisClient::HiredisConnection") do |connection|
      Hooks.before(connection, :initialize) do |arguments|
        config = arguments[0]
        config.path ? Network.check_path(config.path) : Network.check(config.host, config.port)
      end
    end

    Hooks.on("Redis::Connection::Hiredis") do |connection|
      Hooks.before(connection.singleton_class, :connect) do |arguments|
        config = arguments[0]
        socket = config[:path]
        socket ? Network.check_path(socket) : Network.check(config[:host], config[:port])
      end
    end
  end
end
