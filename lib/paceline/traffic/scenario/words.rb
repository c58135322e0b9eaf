# frozen_string_literal: true

module Paceline
  module Scenario
    # Filler text that every parser and database takes as plain words.
    module Words
      ALL = %w[
        anchor autumn basket bridge candle canyon cedar circle copper corner crystal
        desert engine fabric feather forest garden glacier hammer harvest island jacket
        kettle ladder lantern lemon marble meadow mirror morning needle ocean orchard
        paper pebble pencil pepper pillow planet pocket quarry rabbit ribbon river
        rocket season shadow signal silver spring station stream sunset table thunder
        timber tunnel valley velvet village walnut window yellow zebra
      ].freeze #: Array[String]

      #: (Integer, FastRandom) -> String
      def self.draw(count, random) = Array.new(count) { ALL[random.rand(ALL.size)] }.join(" ")
    end
  end
end
