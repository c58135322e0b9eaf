# frozen_string_literal: true

# Method calls: recursion, keywords, attribute readers and `super`, on several classes at one site.
class Shape
  attr_reader :size

  def initialize(size)
    @size = size
  end

  def weight(scale: 1, offset: 0) = size * scale + offset
end

class Square < Shape
  def weight(scale: 1, offset: 0) = super * size
end

class Ring < Shape
  def weight(scale: 1, offset: 0) = super + 3
end

def routes(east, north) = (east.zero? || north.zero?) ? 1 : routes(east - 1, north) + routes(east, north - 1)

SHAPES = Array.new(900) { |index| [Shape, Square, Ring][index % 3].new(index % 17) }

benchmark(checksum: 69_779) do
  routes(7, 7) + SHAPES.sum { |shape| shape.weight(scale: 2, offset: 1) }
end
