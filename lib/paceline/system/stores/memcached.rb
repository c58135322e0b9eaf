# frozen_string_literal: true

module Paceline
  module Stores
    # A box's own Memcached. It starts empty at every boot.
    class Memcached < Service
      #: () -> String
      def name = "memcached"

      #: (Hash[String, String]) -> Hash[String, String]
      def variables(env) = {"MEMCACHE_SERVERS" => "127.0.0.1:#{port}"}

      private

      #: () -> Array[String]
      def programs = %w[memcached]

      #: () -> Regexp
      def clients = /dalli/

      # Its background threads would count as work outside the variant's turn.
      #
      #: () -> Array[String]
      def arguments
        flags = %w[-l 127.0.0.1 -U 0 -m 1024 -t 1 -o no_lru_crawler,no_lru_maintainer]
        flags.push("-u", "root") if Process.euid.zero?
        flags.push("-p", port.to_s)
      end

      #: () -> bool
      def ready? = ask("stats").include?("STAT pid #{pid}\r")
    end
  end
end
