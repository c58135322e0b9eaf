# frozen_string_literal: true

module Paceline
  module Knobs
    # The program that serves the app. `command` is the one that paceline.yml gives.
    class Server < Knob
      #: () -> Array[String]
      def self.choices = Servers::Server.kinds.keys

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.server = value
        launch.command = nil unless value == "command"
        launch.gems.delete("puma")
        launch.gems.replace(launch.gems | Servers::Server.for(launch).gems)
      end

      #: (Sandbox::Launch) -> String?
      def objection(launch) = Servers::Server.for(launch).objection

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if value == "command" || observed["server"] == value

        "it is served by #{observed["server"]}. Look for what starts that server in the app."
      end

      private

      #: (String, String) -> String
      def read(value, base) = one_of(value, Server.choices)
    end
  end
end
