# frozen_string_literal: true

module Paceline
  module Knobs
    # The threads of each worker.
    class Threads < Knob
      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.threads = value.to_i
        launch.env["RAILS_MAX_THREADS"] = value
      end

      #: (Sandbox::Launch) -> String?
      def conflict(launch) = Servers::Server.for(launch).conflicts[name]

      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        return "Paceline cannot count this server's threads. Set them in `command:`." unless observed["threads"]

        "it has #{observed["threads"]} threads. Check the server's config." if observed["threads"] != value.to_i
      end

      private

      #: (String, String) -> String
      def read(value, base) = Quantity.count(value, 1..1024).to_s
    end
  end
end
