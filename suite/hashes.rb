# frozen_string_literal: true

# Hashes with string, symbol and integer keys: filling, looking up, merging and deleting.
KEYS = Array.new(600) { |index| "key-#{index * 7919 % 401}".freeze }.freeze
DEFAULTS = {limit: 10, offset: 0, order: :id, strict: false}.freeze

benchmark(checksum: 57_648_153) do
  counts = Hash.new(0)
  KEYS.each { |key| counts[key] += 1 }
  squares = (1..600).to_h { |number| [number * 31, number * number] }
  squares.delete_if { |key, _| key % 5 == 0 }
  limits = (1..300).sum { |number| DEFAULTS.merge(offset: number).values_at(:limit, :offset).sum }
  counts.size + counts.values.max + squares.values.sum + limits
end
