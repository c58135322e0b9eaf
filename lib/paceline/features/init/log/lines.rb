# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Reads the lines of one log format into a tally. Each format is a subclass.
      class Lines
        # @rbs @tally: Tally

        # True if the line is a request in this format.
        #
        #: (String) -> bool
        def self.match?(line) = raise(NotImplementedError)

        #: (Tally) -> void
        def initialize(tally)
          @tally = tally
        end

        # The format's name, such as "a Rails log".
        #
        #: () -> String
        def kind = raise(NotImplementedError)

        #: (String) -> void
        def read(line) = raise(NotImplementedError)

        # True if every line should be a request.
        #
        #: () -> bool
        def only_requests? = true

        # Called after the last line. Returns notes for the user.
        #
        #: () -> Array[String]
        def finish = []
      end
    end
  end
end
