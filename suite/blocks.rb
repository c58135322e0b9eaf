# frozen_string_literal: true

# Blocks: yields, closures, lambdas and chains of Enumerable.
def twice(value) = yield(yield(value))

NUMBERS = (1..1000).to_a.freeze
STEPS = [3, 5, 7].map { |step| ->(value) { (value * step + 1) % 1009 } }.freeze

benchmark(checksum: 376_725) do
  total = 0
  NUMBERS.each { |number| total += twice(number) { |value| value / 2 + 1 } }
  total += NUMBERS.select(&:odd?).map { |number| STEPS.reduce(number) { |value, step| step.call(value) } }.sum
  total + NUMBERS.each_slice(8).count { |slice| slice.any? { |number| number % 13 == 0 } }
end
