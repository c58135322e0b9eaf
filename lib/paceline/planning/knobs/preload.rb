# frozen_string_literal: true

module Paceline
  module Knobs
    # Whether the app is loaded once, before the workers are forked.
    class Preload < Knob
      SPELLINGS = {"true" => "on", "yes" => "on", "false" => "off", "no" => "off"}.freeze #: Hash[String, String]

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.preload = value == "on"
      end

      #: (Sandbox::Launch) -> String?
      def conflict(launch) = Servers::Server.for(launch).conflicts[name]

      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        return if observed["preload"] == (value == "on")
        return "Paceline cannot tell whether this server preloads. Set that in `command:`." if observed["preload"].nil?
        return "the server is one process, with nothing to preload for. Set workers=1 or more." unless observed["cluster"]

        "the app was #{"not " unless observed["preload"]}preloaded. Check the server's config."
      end

      private

      #: (String, String) -> String
      def read(value, base) = one_of(SPELLINGS.fetch(value.downcase, value), %w[off on])
    end
  end
end
