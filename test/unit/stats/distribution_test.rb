# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

class DistributionTest < Minitest::Test
  include Properties

  VALUES = G.array(G.choose(-6000..12_000).map { |power| Math.exp(power / 997.0) }, min: 1, max: 200)

  def of(values) = values.each_with_object(Paceline::Load::Distribution.new) { |value, all| all.add(value) }

  def test_percentiles_are_close_to_the_exact_ones
    forall(VALUES, G.choose(1..100)) do |values, percent|
      assert_in_epsilon values.sort[Rational(values.size * percent, 100).ceil - 1], of(values).percentile(percent), 0.00051
    end
  end

  def test_merging_is_like_adding_all
    forall(VALUES, VALUES) do |one, other|
      merged = of(one).merge!(of(other))
      all = one + other

      assert_equal [all.size, all.max, of(all).percentile(95)], [merged.count, merged.max, merged.percentile(95)]
      assert_in_epsilon all.sum / all.size, merged.mean, 1e-9
    end
  end

  def test_no_values_and_zeros
    assert_nil of([]).mean
    assert_nil of([]).percentile(50)
    assert_equal 0.0, of([0.0]).percentile(50)
  end
end
