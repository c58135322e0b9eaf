# frozen_string_literal: true

# Arrays: sorting, searching and set operations.
VALUES = Array.new(2000) { |index| index * 48_271 % 10_007 }.freeze

benchmark(checksum: 2_383_578) do
  sorted = VALUES.sort
  found = (0...500).sum { |step| sorted.bsearch { |value| value >= step * 19 } }
  by_digit = VALUES.first(500).sort_by { |value| value % 10 * 100_000 + value }
  found + (VALUES.first(700) & VALUES.map { |value| value / 2 }).size + by_digit[250] + VALUES.rotate(9).zip(sorted).flatten.last
end
