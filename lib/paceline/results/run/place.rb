# frozen_string_literal: true

module Paceline
  module Run
    # A machine or shard that measured some of a run's rounds.
    class Place < Record
      def host = raw("host") #: String?

      # As it was given to `--shard`, such as "2/4".
      def shard = raw("shard") #: String?

      # The numbers of the rounds' folders.
      def rounds = required("rounds") #: Array[Integer]

      #: (Array[Integer]) -> Place
      def with_rounds(numbers) = Place.new(to_h.merge("rounds" => numbers))
    end
  end
end
