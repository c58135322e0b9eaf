# frozen_string_literal: true

module Paceline
  module Knobs
    # Whether the app is loaded once, before the workers are forked.
    class Preload < Knob
      #: () -> Array[String]
      def self.choices = ON_OFF

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.preload = on?
      end

      #: (Sandbox::Launch) -> String?
      def conflict(launch) = Servers::Server.for(launch).conflicts[name]

      #: (Knob::facts) -> String?
      def mismatch(observed)
        preloaded = observed["preload"]
        return if preloaded == on?

        if preloaded.nil?
          "Paceline cannot tell whether this server preloads. Set that in `command:`."
        elsif observed["cluster"]
          "the app was #{"not " unless preloaded}preloaded. Check the server's config."
        else
          "the server is one process, with nothing to preload for. Set workers=1 or more."
        end
      end

      private

      #: (String, String) -> String
      def read(value, base) = on_or_off(value)
    end
  end
end
