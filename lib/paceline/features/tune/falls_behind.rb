# frozen_string_literal: true

module Paceline
  module Tune
    # The winner is faster only while its process is young.
    class FallsBehind < Dropout
      #: (Integer) -> void
      def initialize(requests)
        super(SearchStore::TUNED, "It is not used, because its gain ends after about " \
          "#{Figures.count(requests, "request")} of a process.")
      end
    end
  end
end
