# frozen_string_literal: true

module Paceline
  module Run
    # The typical times of a variant and its baseline after so many requests.
    class Age < Record
      def requests = required("requests") #: Integer
      def baseline_ms = required("baseline_ms") #: Float
      def variant_ms = baseline_ms + required("extra_ms") #: Float

      # The standard error of their ratio.
      def error = required("error") #: Float
    end
  end
end
