# frozen_string_literal: true

module Paceline
  module Stores
    # A box's own Redis. Its data is a file in the box, so what `setup:` wrote is in every copy.
    class Redis < Service
      #: () -> String
      def name = "redis"

      # The number of the database stays, since an app may keep its cache in another.
      #
      #: (Hash[String, String]) -> Hash[String, String]
      def variables(env)
        database = env["REDIS_URL"].to_s[%r{[^/](/\d+)\z}, 1]
        {"REDIS_URL" => "redis://127.0.0.1:#{port}#{database}"}
      end

      #: () -> void
      def stop
        ask("save") unless crash
        super
      end

      private

      #: () -> Array[String]
      def programs = %w[redis-server valkey-server]

      #: () -> Regexp
      def clients = /(redis|redis[-_]client|sidekiq)/

      # Its timer would count as work outside the variant's turn, so it ticks seldom.
      #
      #: () -> Array[String]
      def arguments
        %W[--bind 127.0.0.1 --port #{port} --databases 128 --hz 2] + ["--save", ""]
      end

      #: () -> bool
      def ready?
        info = ask("info")
        info.include?("\nprocess_id:#{pid}\r") && info.include?("\nloading:0")
      end
    end
  end
end
