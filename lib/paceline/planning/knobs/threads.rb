# frozen_string_literal: true

module Paceline
  module Knobs
    # The threads of each worker.
    class Threads < Knob
      include ServerCount

      #: (Knob::facts) -> String?
      def mismatch(observed)
        found = observed["threads"]
        return "Paceline cannot count this server's threads. Set them in `command:`." unless found

        "it has #{found} threads. Check the server's config." if found != count
      end

      private

      #: () -> String
      def variable = "RAILS_MAX_THREADS"

      #: () -> Range[Integer]
      def range = 1..1024
    end
  end
end
