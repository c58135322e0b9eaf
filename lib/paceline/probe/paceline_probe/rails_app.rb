# frozen_string_literal: true

module PacelineProbe
  # What a Rails app needs in order to run outside its production servers.
  module RailsApp
    # Credentials without their key read as empty, even under require_master_key.
    module Keyless
      private

      #: () -> nil
      def handle_missing_key
        nil
      end
    end

    class << self
      #: () -> untyped
      def application
        ::Rails.application if defined?(::Rails.application)
      end

      # The names that the app answers to, and then those it uses in links.
      #
      #: () -> Hash[String, Array[String]]
      def hosts
        return {"allowed" => [], "linked" => []} unless application

        config = application.config
        allowed = Array((config.hosts if config.respond_to?(:hosts))).grep(String) #: Array[String]
        linked = [
          application.routes.default_url_options, config.action_controller.default_url_options
        ].compact
        {
          "allowed" => allowed.map { |host| host.sub(/\A\./, "") },
          "linked" => linked.map { |options| options[:host] }.grep(String)
        }
      end

      #: () -> Integer?
      def pool
        ActiveRecord::Base.connection_pool.size if application && defined?(ActiveRecord::Base)
      rescue
        nil
      end
    end

    Hooks.on("ActiveSupport::EncryptedFile") { |file| file.prepend(Keyless) }

    # An app may allow hosts by patterns, which give no name to use. So localhost is allowed.
    Hooks.on("ActionDispatch::HostAuthorization") do |middleware|
      Hooks.before(middleware, :initialize) do |arguments|
        arguments[1] = Array(arguments[1]) + ["localhost"] unless Array(arguments[1]).empty?
      end
    end
  end
end
