# frozen_string_literal: true

module Paceline
  module Knobs
    # The server's worker processes. Zero means one process with no master.
    class Workers < Knob
      include ServerCount

      # For a server that never has a master, zero workers and one worker are the same.
      #
      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["cluster"].nil? && observed["workers"] == [count, 1].max

        found = (observed["cluster"] == false) ? 0 : observed["workers"]
        "the server runs #{found} workers. Check the server's config." if found != count
      end

      private

      #: () -> String
      def variable = "WEB_CONCURRENCY"

      #: () -> Range[Integer]
      def range = 0..256
    end
  end
end
