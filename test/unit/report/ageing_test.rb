# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class AgeingTest < Minitest::Test
  include Experiments

  CLEAN = /\Anew (is \S+ faster than old|has the same mean time as old, within 2%) \([^)]*\)\.\z/

  # Each side has its milliseconds by the requests that its process has served. A round has about 200.
  # The old boots' turn can come before or after a round, so each request draws its own noise.
  def run_with(before, after, noise: 0.01, **flags)
    sides = {"old" => before, "new" => after}.to_h do |name, time|
      replies = proc do |_, round, served|
        reply = time.call(served)
        reply.is_a?(Hash) ? reply : reply * (1 - noise * Math.log(1 - Paceline::Seed.random(round, name, served).rand))
      end
      [name, replies]
    end
    experiment(sides, rounds: "6", round_time: "2s", **flags)
  end

  def steady = proc { 10 }

  def check(result) = result.to_h["checks"].first

  def test_a_trend_within_the_rounds_says_where_it_would_fall_behind
    found = run_with(steady, proc { |served| 8 + served * 0.002 })

    assert_match(/faster than old \(.*\), but it slows as it runs and at that rate falls behind after about [\d,]+ requests of a process\.\z/,
      found.sentences.first)
    assert_in_delta 1000, check(found)["falls_behind"], 50
    assert_includes found.footnotes, "The verdict on new was seen to hold for the first 220 requests of a process."
  end

  def test_the_old_boots_show_it_falling_behind
    found = run_with(steady, proc { |served| 8 + served * 0.005 }, old_boots: true)

    assert_match(/but it slows as it runs and falls behind after about 400 requests of a process\.\z/, found.sentences.first)
    assert_in_delta 400, check(found)["held_for"], 10
  end

  def test_a_trend_is_found_while_the_machines_speed_hides_it
    # Both sides wait alike for a machine whose load changes from one stretch to the next.
    busy = ->(slice) { 2 * Random.new(slice.seed % 1000 + slice.index / 40).rand }
    sides = {
      "old" => proc { |slice| 10 + busy.call(slice) },
      "new" => proc { |slice, _, served| 8 + served * 0.0007 + busy.call(slice) }
    }
    found = experiment(sides, rounds: "6", round_time: "2s", old_boots: true)

    assert_match(/faster than old \(.*\), but it slows as it runs \(compared with old\) and at that rate/, found.sentences.first)
    assert_in_delta 2900, check(found)["falls_behind"], 300
  end

  def test_a_step_that_no_round_reaches_is_found
    found = run_with(steady, proc { |served| (served < 320) ? 8 : 14 }, old_boots: true)

    assert_match(/is 20(\.\d+)?% faster .*, but it slows as it runs and falls behind after about 3\d0 requests/, found.sentences.first)
  end

  def test_a_stall_that_no_round_reaches_is_found
    found = run_with(steady, proc { |served| (served == 300) ? 1500 : 8 }, old_boots: true, noise: 0)

    assert_match(/, but an older process of it stalls for up to 1,500 ms, first after about 300 requests\.\z/, found.sentences.first)
  end

  def test_a_failure_at_age_is_told_and_does_not_end_the_run
    found = run_with(steady, proc { |served| (served > 300) ? {ms: 1, status: 500} : 8 }, old_boots: true)

    assert_equal [6, ["old_boot_failed"]], [found.rounds, found.warnings.map(&:first)]
    assert_match(/, but an older process of it failed after about 300 requests\.\z/, found.sentences.first)
  end

  def test_a_slower_variant_may_outlast_the_baseline
    found = run_with(proc { |served| 8 + served * 0.005 }, steady, old_boots: true)

    assert_match(/slower than old \(.*\), and old slows as it runs and falls behind after about 400 requests/, found.sentences.first)
  end

  def test_old_boots_cost_a_quarter_more_and_no_boot_and_are_no_part_of_the_verdict
    without = comparison(run_with(steady, proc { 8 }, noise: 0))
    plain = events.group_by(&:first).transform_values(&:size)
    events.clear
    found = run_with(steady, proc { 8 }, noise: 0, old_boots: true)
    counts = events.group_by(&:first).transform_values(&:size)

    assert_equal without, comparison(found)
    assert_equal plain.slice(:start, :stop), counts.slice(:start, :stop)
    assert_in_delta 1.25, counts[:perform].fdiv(plain[:perform]), 0.02
    assert_in_delta 560, check(found)["held_for"], 10
  end

  def test_they_are_not_kept_without_memory_for_them
    found = Paceline::Host::Memory.stub(:available_mb, 500.0) { run_with(steady, proc { 8 }, old_boots: true) }

    assert_nil found.run.head.raw("old_boots")
    assert_operator events.index([:stop, "new", 1]), :<, events.index([:start, "new", 2])
  end

  def test_no_alarm_for_a_jit_that_still_warms_up_on_either_side
    warming = proc { |served| 10 + 5 * Math.exp(-served / 150.0) }

    assert_match CLEAN, run_with(proc { 15 }, warming, old_boots: true).sentences.first
    assert_match CLEAN, run_with(warming, proc { 9 }, old_boots: true).sentences.first
  end

  def test_no_alarm_for_pages_that_grow_on_both_sides
    assert_match CLEAN, run_with(proc { |served| 10 + served * 0.02 }, proc { |served| 7 + served * 0.02 }, old_boots: true).sentences.first
  end

  def test_no_alarm_for_a_rise_that_levels_off
    assert_match CLEAN, run_with(steady, proc { |served| 7 + [served, 120].min * 0.004 }, old_boots: true).sentences.first
  end

  def test_no_alarm_for_noise
    refute_match(/slows|stalls/, run_with(steady, steady, noise: 1.0, old_boots: true).sentences.first)
  end
end
