# frozen_string_literal: true

module Paceline
  module Stores
    # The TLS that database.yml asks for, as settings for the relay and the client programs.
    class MysqlTls
      # The drivers' names for the modes, and libpq's. The numbers are Trilogy's.
      MODES = {
        /disabled|\A0/i => "disable", /preferred|\A4/i => "prefer", /required|\A3/i => "require",
        /verify_ca|\A2/i => "verify-ca", /verify_identity|\A1/i => "verify-full"
      }.freeze #: Hash[Regexp, String]

      # MySQL's clients read `ssl-mode`, and MariaDB's read the others. With `loose-`, each
      # skips those that it does not know. From 11.4, MariaDB's clients verify by default,
      # and so refuse a server that has no TLS.
      OPTIONS = {
        "disable" => {"ssl-mode" => "DISABLED", "ssl" => "0", "ssl-verify-server-cert" => "0"},
        "prefer" => {"ssl-mode" => "PREFERRED", "ssl-verify-server-cert" => "0"},
        "require" => {"ssl-mode" => "REQUIRED", "ssl" => "1", "ssl-verify-server-cert" => "0"},
        "verify-ca" => {"ssl-mode" => "VERIFY_CA", "ssl" => "1"},
        "verify-full" => {
          "ssl-mode" => "VERIFY_IDENTITY", "ssl" => "1", "ssl-verify-server-cert" => "1"
        }
      }.freeze #: Hash[String, Hash[String, String]]
      FILES = %w[ca capath cert key].freeze #: Array[String]

      # @rbs @config: Config

      #: (Config) -> void
      def initialize(config)
        @config = config
      end

      #: () -> String
      def mode
        _, named = MODES.find { |pattern, _| @config["ssl_mode"]&.match?(pattern) }
        return "verify-full" if @config["sslverify"] && named != "disable"
        return named if named

        (@config["sslca"] || @config["sslcapath"]) ? "verify-ca" : "prefer"
      end

      #: () -> bool
      def required? = !%w[disable prefer].include?(mode)

      #: () -> Hash[String, String?]
      def relay_settings = files.merge("mode" => mode, "name" => @config["host"])

      # For an option file. Without an authority's certificate, MariaDB's clients can verify
      # only the chain and the name together.
      #
      #: () -> Hash[String, String]
      def client_options
        given = (mode == "disable") ? {} : files.compact #: Hash[String, String]
        options = OPTIONS.fetch(mode)
        if mode == "verify-ca" && given.slice("ca", "capath").empty?
          options = options.merge("ssl-verify-server-cert" => "1")
        end
        paths = given.transform_keys { |name| "ssl-#{name}" }
        paths.merge(options.transform_keys { |name| "loose-#{name}" })
      end

      private

      # mysql2 says `sslca`, and Trilogy says `ssl_ca`.
      #
      #: () -> Hash[String, String?]
      def files = FILES.to_h { |name| [name, @config["ssl#{name}"] || @config["ssl_#{name}"]] }
    end
  end
end
