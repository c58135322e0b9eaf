# frozen_string_literal: true

module Paceline
  module Scenario
    # A place in a JSON document, such as `issue.id` or `$.posts[-1].title`.
    module JsonPath
      # Nil if there is nothing at that place.
      #
      #: (Draws::value, String) -> Draws::value
      def self.dig(tree, path)
        path.delete_prefix("$").scan(/[^.\[\]]+/).flatten.reduce(tree) do |branch, key|
          case branch
          when Hash then branch[key]
          when Array then branch[key.to_i] if key.match?(/\A-?\d{1,9}\z/)
          end
        end
      end
    end
  end
end
