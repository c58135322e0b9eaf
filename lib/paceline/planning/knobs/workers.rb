# frozen_string_literal: true

module Paceline
  module Knobs
    # The server's worker processes. Zero is one process with no master.
    class Workers < Knob
      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.workers = value.to_i
        launch.env["WEB_CONCURRENCY"] = value
      end

      #: (Sandbox::Launch) -> String?
      def conflict(launch) = Servers::Server.for(launch).conflicts[name]

      # A server that never has a master runs one worker and none alike.
      #
      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        return if observed["cluster"].nil? && observed["workers"] == [value.to_i, 1].max

        found = (observed["cluster"] == false) ? 0 : observed["workers"]
        "the server runs #{found} workers. Check the server's config." if found != value.to_i
      end

      private

      #: (String, String) -> String
      def read(value, base) = Quantity.count(value, 0..256).to_s
    end
  end
end
