# frozen_string_literal: true

require "test_helper"
require_relative "../helpers/experiments"

class MatrixTest < Minitest::Test
  include Experiments

  def starts(name) = events.count { |kind, who| kind == :start && who == name }

  def test_groups_each_hold_the_baseline_and_are_judged_against_their_own
    # The machine is twice as slow for every other group, which only the baseline of that group can tell.
    slow = ->(milliseconds) { proc { milliseconds * (starts("a").even? ? 2 : 1) } }
    found = experiment({"a" => slow.call(10), "b" => slow.call(5), "c" => slow.call(20)}, at_once: "2", rounds: "2")
    up = events.reject { |event| event.first == :perform }.each_with_object([0]) { |(kind), counts| counts << counts.last + ((kind == :start) ? 1 : -1) }

    assert_equal [4, 2, 2], %w[a b c].map { |name| starts(name) }
    assert_equal 2, up.max
    assert_equal [-0.5, 1.0], found.comparisons.primary.map { |comparison| comparison.verdict.change.round(4) }
  end

  def test_variants_go_in_groups_when_memory_is_short
    Paceline::Host::Memory.stub(:available_mb, 150.0) { experiment({"a" => 10, "b" => 10, "c" => 10, "d" => 10}, rounds: "1") }

    assert_equal [3, 1, 1, 1], %w[a b c d].map { |name| starts(name) }
  end

  def test_clear_losers_drop_out_and_the_table_is_ranked
    variants = {"a" => 10, "slow" => wobbling(20), "best" => wobbling(7, 0.08), "tied" => wobbling(10.5, 0.03)}
    found = experiment(variants, round_time: "50ms")
    ranks = found.tables.first.rows.map(&:first)

    assert_equal found.rounds, starts("best")
    assert_operator starts("slow"), :<, found.rounds
    assert_equal ["1. best", "2. a", "3. tied", "4. slow"], ranks
    assert_equal "worse", found.to_h["comparisons"].first["outcome"]
  end

  def test_a_variant_that_dropped_out_stands_beside_the_baseline_of_its_own_rounds
    variants = {"a" => wobbling(10), "slow" => wobbling(20, 0.004), "best" => wobbling(7, 0.08), "tied" => wobbling(10.5, 0.03)}
    slowing = variants.transform_values { |ms| proc { |slice, round| ms.call(slice, round) * ((round > 6) ? 4 : 1) } }
    found = experiment(slowing, round_time: "50ms")

    assert_operator found.rounds, :>, 6
    assert_match(/^slow +10\.0 → 20\.0 ms/, Paceline::Report::Formats::Text.render(found))
    assert_match(/^mean time \(ms\) +10\.0 +20\.0 /, Paceline::Report::Formats::Text.render(found, verbose: true))
  end

  def test_the_warm_up_is_reported
    found = experiment({"a" => proc { |slice| (slice.phase == :warmup) ? 15 : 10 }}, rounds: "2", warmup: "3")

    assert_in_delta 0.5, found.to_h.dig("variants", 0, "warmup", "change"), 0.001
    assert_match(/warm-up took [34] requests, 50% slower/, Paceline::Report::Formats::Text.render(found, verbose: true))
  end

  def test_a_jit_that_came_unasked_is_pointed_out
    experiment({"a" => 10, "b" => 8}, rounds: "1")
    found = rewrite_rounds { |_, variant| variant["observed"]["jit"] = "yjit" }

    assert_match(/b ran with JIT yjit, and a with JIT off/, found.warnings.to_h["jit_differs"])
  end
end
