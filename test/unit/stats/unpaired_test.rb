# frozen_string_literal: true

require "test_helper"

class UnpairedTest < Minitest::Test
  JUDGE = Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.0)

  # The figures are those of R's t.test.
  def test_the_error_and_its_freedom_are_welch_s
    welch = Paceline::Stats::Welch.new([[1.0, 4.0, 2.0, 8.0], [10.0, 11.0, 13.0]])

    assert_in_delta 1.7814631939, welch.error, 1e-9
    assert_in_delta 4.54543278, welch.freedom, 1e-6
  end

  def test_too_few_values_give_no_interval
    assert_nil JUDGE.unpaired([10], [5.0, 5.1, 5.2, 4.9, 5.0]).low
    assert_nil JUDGE.unpaired([10, 10, 10], [5, 5, 5]).low
  end

  def test_the_interval_holds_with_unequal_sizes_and_spreads_and_with_drift
    random = Random.new(3)
    noise = -> { Array.new(6) { random.rand - 0.5 }.sum }
    series = ->(size, spread, memory) { (level = 0.0) && Array.new(size) { Math.exp(level = level * memory + noise.call * spread) } }
    [[5, 30, 0.0], [40, 40, 0.8]].each do |few, many, memory|
      wrong = Array.new(300) { JUDGE.unpaired(series.call(few, 0.1, memory), series.call(many, 0.02, memory)).outcome }.count { _1 != :undecided }

      assert_operator wrong, :<=, 15
    end
  end
end
