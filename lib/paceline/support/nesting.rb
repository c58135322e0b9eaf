# frozen_string_literal: true

require "json"

module Paceline
  # How deep the files that Paceline reads may be nested. On deep input a parser takes
  # quadratic time or runs out of stack, so each one stops as soon as it reaches its limit.
  module Nesting
    # For YAML, `extends` and CSS selectors.
    LIMIT = 32
    JSON_LIMIT = 100
    HTML_LIMIT = 2000

    class << self
      #: (String, Integer) -> bot
      def refuse(place, limit)
        raise InputError.new("#{place}: this is nested more than #{limit} deep.", code: :too_large,
          remedy: "Flatten it.")
      end

      #: (String, String, ?Integer) -> untyped
      def json(text, place, limit = JSON_LIMIT)
        JSON.parse(text, max_nesting: limit)
      rescue JSON::NestingError
        refuse(place, limit)
      end

      # True if its brackets go deeper than the limit.
      #
      #: (String) -> bool
      def too_deep?(text)
        depth = 0
        text.each_char.any? { |char| (depth += {"(" => 1, ")" => -1}.fetch(char, 0)) > LIMIT }
      end
    end
  end
end
