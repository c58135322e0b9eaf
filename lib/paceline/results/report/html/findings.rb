# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The exhibits and listings that this kind of result brings along.
      class Findings < Topic
        #: () -> String
        def title = "Findings"

        #: () -> Array[block]
        def blocks = [*result.exhibits, *result.listings.flat_map { |title, text| listing(title, text) }]
      end
    end
  end
end
