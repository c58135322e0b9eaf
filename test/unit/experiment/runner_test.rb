# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class RunnerTest < Minitest::Test
  include Experiments

  def turns(phase = :timed) = events.select { |kind, *, slice| kind == :perform && slice.phase == phase }

  def test_every_variant_gets_each_slice_before_the_next_in_a_fair_order
    experiment({"a" => 1, "b" => 2, "c" => 3}, rounds: "1", round_time: "600ms")
    slices = turns.each_slice(3).to_a
    orders = slices.map { |slice| slice.map { |_, name| name }.join }.tally

    assert_equal (0...slices.size).map { |index| [index] * 3 }, slices.map { |slice| slice.map { |turn| turn.last.index } }
    assert_equal %w[abc acb bac bca cab cba], orders.keys.sort
    assert_operator orders.values.min, :>, slices.size / 12
  end

  def test_each_round_boots_all_anew_with_a_seed_of_its_own
    experiment({"a" => 10, "b" => 10}, rounds: "3")

    assert_equal %i[start perform stop] * 3, events.map(&:first).chunk(&:itself).map(&:first)
    assert_equal 3, turns.map { |turn| turn.last.seed }.uniq.size
  end

  def test_the_seed_decides_the_timed_work_whatever_the_warm_up
    first, again, other = [%w[1 4], %w[1 30], %w[2 4]].map do |seed, warmup|
      events.clear
      experiment({"a" => 7, "b" => 7}, rounds: "1", seed: seed, warmup: warmup)
      turns
    end

    assert_equal first, again
    refute_equal first, other
  end

  def test_the_figures_are_exact_and_leave_out_the_warm_up
    cold = proc { |slice| (slice.phase == :warmup) ? 500 : 8 }
    found = experiment({"a" => 10, "b" => cold}, rounds: "6")

    assert_equal [8.0, 8.0, 125.0, 8.0],
      found.to_h["variants"].last["metrics"].values_at("mean_ms", "max_ms", "throughput_rps", "cpu_ms")
    assert_equal [-0.2, "better"], comparison(found).values_at("change", "outcome")
  end

  def test_all_warm_up_until_the_last_has_levelled_off
    warming = proc { |slice| (slice.phase == :warmup) ? 1 + 9 * 0.99**slice.index : 1 }
    experiment({"a" => 1, "b" => warming}, rounds: "1", warmup: "auto")
    counts = turns(:warmup).map { |_, name| name }.tally

    assert_equal counts["a"], counts["b"]
    assert_includes 500..3000, counts["a"]
  end

  def test_a_rare_pause_counts_in_full
    pausing = proc { |slice| (slice.index == 3) ? 110 : 10 }
    found = experiment({"a" => 10, "b" => pausing}, rounds: "6", round_time: "1040ms")

    assert_in_delta 0.1, comparison(found)["change"], 0.002
  end

  def test_work_after_the_response_counts_in_cpu_and_throughput
    found = experiment({"a" => 10, "b" => {ms: 10, tail: 5}}, rounds: "1")

    assert_equal [0.0, 0.5, -0.333333],
      %w[mean_ms cpu_ms throughput_rps].map { |metric| comparison(found, metric)["change"] }
  end

  def test_a_clear_change_stops_at_the_first_interval
    assert_equal 4, experiment({"a" => 10, "b" => wobbling(8)}).rounds
  end

  def test_the_same_waits_for_six_rounds
    found = experiment({"a" => 10, "b" => wobbling(10, 0.0005)})

    assert_equal [6, "same"], [found.rounds, comparison(found)["outcome"]]
  end

  def test_the_run_goes_on_for_the_least_clear_variant
    found = experiment({"a" => 10, "b" => wobbling(20), "c" => wobbling(9, 0.03)}, round_time: "50ms")

    assert_operator found.rounds, :>, 6
    assert found.comparisons.primary.map(&:verdict).all?(&:useful?)
  end

  def test_the_budget_ends_an_undecided_run
    found = experiment({"a" => 10, "b" => wobbling(10, 0.3)}, budget: "5s")

    assert_equal "undecided", comparison(found)["outcome"]
    assert_includes 4.0..5.1, found.round_seconds * found.rounds
    assert_match(/\ARound 1 done .* left$/, progress.string)
  end

  def test_fixed_rounds_go_on_after_a_verdict
    assert_equal 7, experiment({"a" => 10, "b" => wobbling(5)}, rounds: "7").rounds
  end
end
