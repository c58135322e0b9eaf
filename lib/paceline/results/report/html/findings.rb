# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The exhibits and listings that belong to this kind of result.
      class Findings < Topic
        #: () -> String
        def title = "Findings"

        #: () -> Array[block]
        def blocks
          listings = result.listings.flat_map { |title, text| listing(title, text) }
          [*result.exhibits, *listings]
        end
      end
    end
  end
end
