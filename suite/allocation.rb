# frozen_string_literal: true

# Short-lived objects of several sizes.
Point = Struct.new(:x, :y)

class Segment
  def initialize(from, to)
    @from = from
    @to = to
  end

  def length = (@to.x - @from.x).abs + (@to.y - @from.y).abs
end

benchmark(checksum: 1_204_407) do
  (1..1500).sum do |number|
    Segment.new(Point.new(number, 0), Point.new(0, number % 7)).length + Array.new(number % 12, 0).size + ("-" * (number % 90)).size
  end
end
