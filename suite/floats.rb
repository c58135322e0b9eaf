# frozen_string_literal: true

# Floating point: heat spreads over a small plate.
SIDE = 24

def relax(plate)
  Array.new(SIDE) do |row|
    Array.new(SIDE) do |column|
      next plate[row][column] if row == 0 || column == 0 || row == SIDE - 1 || column == SIDE - 1

      (plate[row - 1][column] + plate[row + 1][column] + plate[row][column - 1] + plate[row][column + 1]) * 0.25
    end
  end
end

PLATE = Array.new(SIDE) { |row| Array.new(SIDE) { |column| Math.sqrt(row * column % 11) * 10.0 } }.freeze

benchmark(checksum: 943_962) do
  (8.times.reduce(PLATE) { |plate, _| relax(plate) }.flatten.sum * 100).round
end
