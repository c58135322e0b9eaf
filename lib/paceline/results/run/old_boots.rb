# frozen_string_literal: true

module Paceline
  module Run
    # What the boots that were kept up from the first round showed. Empty if none were kept.
    class OldBoots < Record
      # One variant's boot.
      class Boot < Record
        def name = raw("name") #: String
        def ages = Age.list(raw("ages")) #: Array[Age]

        # For each of its slowest requests: the requests before it, and its milliseconds.
        def slowest = raw("slowest").to_a #: Array[[Integer, Float]]
      end

      # The variant whose boot failed, and after how many requests.
      class Failure < Record
        def variant = raw("variant") #: String?
        def requests = required("requests") #: Integer
      end

      def requests = raw("requests").to_i #: Integer

      #: (String) -> Boot?
      def of(name) = Boot.list(raw("variants")).find { |boot| boot.name == name }
    end
  end
end
