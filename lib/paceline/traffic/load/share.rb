# frozen_string_literal: true

module Paceline
  module Load
    # One process's share of the users, the arrivals and the requests.
    class Share
      attr_reader :index #: Integer
      attr_reader :count #: Integer

      #: (Integer, Integer) -> void
      def initialize(index, count)
        @index = index
        @count = count
      end

      #: (Integer) -> Integer
      def of(total) = (total + count - 1 - index) / count

      #: [T] (Array[T]) -> Array[T]
      def pick(items) = items.select.with_index { |_, position| position % count == index }
    end
  end
end
