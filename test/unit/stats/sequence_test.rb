# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

class SequenceTest < Minitest::Test
  include Properties

  # The verdicts after each of 30 rounds, in many experiments with a spread of 3%.
  def simulate(effect, runs)
    random = Random.new(7)
    Array.new(runs) do
      values = Array.new(30) { Math.exp(Math.log(1 + effect) + 0.03 * gaussian(random)) }
      (1..30).map { |rounds| Paceline.judge([1.0] * rounds, values.first(rounds), margin: 0) }
    end
  end

  def share(runs, &) = runs.count { |looks| looks.any?(&) }.fdiv(runs.size)

  # The mixture's likelihood ratio by numerical integration over the effect size and the scale, with no closed form.
  def e_value(values)
    likelihood = lambda do |effect|
      (-160..160).sum do |step|
        scale = Math.exp(step / 20.0)
        Math.exp(-values.sum { |value| (value / scale - effect)**2 } / 2) / scale**values.size
      end
    end
    mixture = (-100..100).sum { |step| likelihood.call(step / 8.0) * Math.exp(-(step / 8.0)**2 / 8) / 8 }
    mixture / Math.sqrt(8 * Math::PI) / likelihood.call(0)
  end

  def test_looking_after_every_round_rarely_calls_equals_different
    assert_includes 0.005..0.05, share(simulate(0.0, 600)) { |verdict| verdict.outcome != :undecided }
  end

  def test_intervals_hold_the_true_change_at_every_look_and_find_it
    runs = simulate(0.06, 400)

    assert_operator share(runs) { |verdict| verdict.low && !0.06.between?(verdict.low, verdict.high) }, :<=, 0.05
    assert_operator share(runs) { |verdict| verdict.outcome == :worse }, :>, 0.99
  end

  def test_the_interval_ends_where_the_e_value_reaches_one_over_alpha
    {0.05 => [0.3, -1.1, 0.9, 0.2, 1.4], 0.01 => [2.0, 1.1, 0.4, 1.9, 3.0, 1.2, 0.8, 2.2]}.each do |alpha, values|
      radius = Paceline::Stats::Sequence.new(alpha: alpha).radius(values.size, Paceline::Stats::Summary.spread(values))
      edge = values.sum / values.size - radius

      assert_in_epsilon 1 / alpha, e_value(values.map { |value| value - edge }), 1e-4
    end
  end

  def test_the_evidence_is_that_e_value
    values = [0.3, -1.1, 0.9, 0.2, 1.4, 2.0]

    assert_in_epsilon e_value(values), Paceline::Stats::Sequence.new(alpha: 0.05).evidence(values), 1e-4
  end

  def test_the_interval_reaches_further_toward_a_long_tail
    verdict = Paceline.judge([1.0] * 6, [1.0, 1.001, 0.999, 1.0, 1.002, 1.02])

    assert_operator verdict.high - verdict.change, :>, (verdict.change - verdict.low) * 2
  end

  def test_more_rounds_narrow_the_interval
    sequence = Paceline::Stats::Sequence.new(alpha: 0.05)
    radii = (4..500).map { |count| sequence.radius(count, 1.0) }

    assert_equal radii.uniq.sort.reverse, radii
  end
end
