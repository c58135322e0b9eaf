# frozen_string_literal: true

module Paceline
  module Scenario
    # The values that one name under `data:` can take.
    class Pool
      # @rbs!
      #   type value = Integer | String | Hash[String, String]

      attr_reader :size #: Integer

      # @rbs @values: Range[Integer] | Array[value]

      #: (Range[Integer] | Array[value]) -> void
      def initialize(values)
        @values = values
        @size = values.size.to_i
      end

      # An index past the end wraps around.
      #
      #: (Integer) -> value
      def at(index)
        values = @values
        values.is_a?(Range) ? values.begin + index % size : values.fetch(index % size)
      end
    end
  end
end
