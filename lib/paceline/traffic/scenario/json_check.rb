# frozen_string_literal: true

require "json"

module Paceline
  module Scenario
    # The `json:` of an `expect`: values that the response must have, or paths that must exist.
    class JsonCheck
      # @rbs @expected: JsonTemplate

      #: (JsonTemplate) -> void
      def initialize(expected)
        @expected = expected
      end

      #: (Page, Draws) -> void
      def verify(page, draws)
        actual = page.json("check `expect`")
        expected = @expected.value(draws)
        return compare(expected, actual, "") if expected.is_a?(Hash)

        paths = Array(expected) #: Array[Object]
        missing = paths.find { |path| JsonPath.dig(actual, path.to_s).nil? }
        raise Wire::Failure, "expected the JSON to have `#{missing}`" if missing
      end

      # True if it says something about the `errors` of a GraphQL answer.
      #
      #: () -> bool
      def about_errors?
        tree = @expected.tree
        paths = case tree
        when Hash then tree.keys
        when Array then tree
        else [tree]
        end
        paths.any? { |path| path.to_s.match?(/\A(\$\.?)?(\[\d+\]\.)?errors\b/) }
      end

      private

      # A map may have more keys than expected. A list must have the same length.
      #
      #: (Draws::value, Draws::value, String) -> void
      def compare(expected, actual, path)
        if expected.is_a?(Hash) && (actual.is_a?(Hash) || actual.is_a?(Array))
          expected.each { |key, value| compare(value, child(actual, key), "#{path}.#{key}") }
        elsif expected.is_a?(Array) && actual.is_a?(Array) && expected.size == actual.size
          expected.each_index { |at| compare(expected[at], actual[at], "#{path}[#{at}]") }
        elsif !same?(expected, actual)
          place = path.empty? ? "the JSON" : "`#{path.delete_prefix(".")}` in the JSON"
          raise Wire::Failure, "expected #{place} to be #{quote(expected)}, " \
            "and it is #{describe(actual)}"
        end
      end

      #: (Draws::value, String) -> Draws::value
      def child(actual, key)
        (actual.is_a?(Hash) && actual.key?(key)) ? actual[key] : JsonPath.dig(actual, key)
      end

      # A value from a list or a CSV file is text, and an API may give an id as either type.
      #
      #: (Draws::value, Draws::value) -> bool
      def same?(expected, actual)
        return true if expected == actual

        scalars = [expected, actual].none? { _1.nil? || _1.is_a?(Enumerable) }
        scalars && expected.to_s == actual.to_s
      end

      # Long text is left out, not cut: a part of a secret would not be masked.
      #
      #: (Draws::value) -> String
      def quote(value)
        text = JSON.generate(value)
        (text.size <= 80) ? text : "a value of #{text.size} characters"
      end

      # The app's own text may be private, and a failure is stored with the run.
      #
      #: (Draws::value) -> String
      def describe(value)
        case value
        when nil then "missing or null"
        when String then "other text"
        when Hash then "a map"
        when Array then "a list of #{value.size}"
        else value.to_s
        end
      end
    end
  end
end
