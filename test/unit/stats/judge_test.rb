# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

class JudgeTest < Minitest::Test
  include Properties

  ROUNDS = G.array(G.tuple(G.choose(900..1100), G.choose(950..1000)), min: 4, max: 20)

  def judge(change, spread: 0.002, rounds: 10, **options)
    Paceline.judge([100.0] * rounds, Array.new(rounds) { |round| 100 * (1 + change + spread * (-1)**round) }, **options)
  end

  def test_the_four_outcomes
    assert_equal :better, judge(-0.1).outcome
    assert_equal :worse, judge(0.1).outcome
    assert_equal :same, judge(0.0).outcome
    assert_equal :undecided, judge(0.01, spread: 0.1).outcome
  end

  def test_a_sure_change_inside_the_margin_is_the_same
    assert_operator judge(0.01).low, :>, 0
    assert_equal :same, judge(0.01).outcome
    assert_equal :worse, judge(0.01, margin: 0.005).outcome
  end

  def test_the_change_is_the_geometric_mean_of_the_ratios
    assert_in_delta 1.0, Paceline.judge([10, 100], [40, 100]).change, 1e-12
  end

  def test_too_few_rounds_give_no_interval
    [1, 2, 3].each do |rounds|
      verdict = judge(-0.5, rounds: rounds)

      assert_equal [:undecided, nil, nil], [verdict.outcome, verdict.low, verdict.high]
    end
    assert_equal :better, judge(-0.5, rounds: 4).outcome
  end

  def test_an_interval_too_wide_for_a_float_is_unbounded
    assert_nil Paceline.judge([1e-300, 1e300] * 2, [1e300, 1e-300] * 2).high
  end

  def test_ties_may_be_a_coarse_timer_until_there_are_six
    assert_equal :undecided, Paceline.judge([5] * 5, [5] * 5).outcome
    assert_equal :same, Paceline.judge([5] * 6, [5] * 6).outcome
    assert_equal :undecided, Paceline.judge([5] * 5, [6] * 5).outcome
    assert_equal :worse, Paceline.judge([5] * 6, [6] * 6).outcome
  end

  def test_ties_of_exact_counts_are_believed_sooner
    judge = Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.02, exact: true)

    assert_equal :same, judge.paired([5] * 4, [5] * 4).outcome
  end

  def test_higher_can_be_better
    judge = Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.02, higher_is_better: true)

    assert_equal :better, judge.paired([100] * 6, [120, 121] * 3).outcome
  end

  def test_a_bad_value_is_named_by_its_place
    [0, -1, Float::NAN, Float::INFINITY, nil, "3", Complex(1, 1)].each do |bad|
      assert_match "candidate[1]", assert_raises(ArgumentError) { Paceline.judge([1, 2], [1, bad]) }.message
      assert_match "baseline[0]", assert_raises(ArgumentError) { Paceline.judge([bad, 2], [1, 2]) }.message
    end
  end

  def test_unpaired_values_and_percentages_are_refused
    assert_raises(ArgumentError) { Paceline.judge([], []) }
    assert_raises(ArgumentError) { Paceline.judge([1, 2], [1]) }
    assert_raises(ArgumentError) { judge(0, confidence: 95) }
    assert_raises(ArgumentError) { judge(0, margin: 2) }
  end

  def test_the_unit_does_not_matter
    forall(ROUNDS, G.choose(-9..9)) do |rounds, power|
      plain = Paceline.judge(*rounds.transpose)
      scaled = Paceline.judge(*rounds.transpose.map { |values| values.map { |value| value * 10.0**power } })

      assert_equal plain.outcome, scaled.outcome
      %i[change low high].each { |figure| assert_in_delta plain.send(figure).to_f, scaled.send(figure).to_f, 1e-9 }
    end
  end

  def test_swapping_the_sides_mirrors_the_verdict
    forall(ROUNDS, G.choose(80..125)) do |rounds, percent|
      sides = rounds.map { |before, after| [before * 100, after * percent] }.transpose
      forth, back = [sides, sides.reverse].map { |pair| Paceline.judge(*pair, margin: 0) }

      assert_equal({better: :worse, worse: :better}.fetch(forth.outcome, forth.outcome), back.outcome)
      assert_in_delta 1, (1 + forth.change) * (1 + back.change), 1e-9
      assert_in_delta 1, (1 + forth.low) * (1 + back.high), 1e-9 if forth.low
    end
  end

  def test_a_family_shares_the_error_rate
    sides = [[100] * 12, [101, 104] * 6]
    of_five = Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.02, family: 5).paired(*sides)

    assert_in_delta Paceline.judge(*sides, confidence: 0.99).high, of_five.high, 1e-9
    assert_operator of_five.high, :>, Paceline.judge(*sides).high
  end

  def test_the_forecast_of_rounds_comes_true
    forecaster = Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.02)
    needed = forecaster.rounds_needed(judge(0.03, spread: 0.05), useful: false)

    assert_equal :worse, judge(0.03, spread: 0.05, rounds: needed.ceil(-1)).outcome
    assert_equal :undecided, judge(0.03, spread: 0.05, rounds: needed / 4 * 2).outcome
  end
end
