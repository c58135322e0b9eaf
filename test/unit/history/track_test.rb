# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

# Each case is 40 seeded histories, with four rounds a commit that spread by 1.5%.
class TrackTest < Minitest::Test
  include Properties

  def test_a_still_history_has_no_change
    assert_equal 0, histories(64) { 0.0 }.count(&:any?)
  end

  def test_few_commits_of_few_rounds_raise_no_false_step
    assert_operator histories(7, count: 300, each: 2) { 0.0 }.count(&:any?), :<=, 3
  end

  def test_two_rounds_of_one_commit_raise_no_false_step
    assert_operator single_commits(2).count { _1.changes.any? }, :<=, 10
  end

  def test_the_last_commits_interval_holds_the_truth_with_few_rounds
    [2, 4].each do |each|
      missed = single_commits(each).count { |found| found.latest.then { |value, error| value.abs > found.levels.reach * error } }

      assert_operator missed, :<=, 50
    end
  end

  def test_the_last_commit_keeps_its_own_value_where_no_step_is_shown
    found = track([0.0, 1.7], [0.0, 0.4], 2)

    assert_equal [[], 1.7], [found.changes, found.latest.first]
  end

  def test_one_step_is_found_at_its_commit_and_nothing_else
    found = histories(64) { |place| (place >= 41) ? 0.05 : 0.0 }

    assert_operator found.count { |changes| changes.map { [_1.kind, _1.likeliest] } == [[:step, 41]] }, :>=, 39
    assert_in_delta 0.05, found.flatten.sum(&:log_ratio) / 40, 0.002
  end

  def test_a_step_at_the_last_commit_is_found
    found = histories(30) { |place| (place == 29) ? 0.08 : 0.0 }

    assert_operator found.count { |changes| changes.map(&:upto) == [29] }, :>=, 38
  end

  def test_ten_steps_of_one_percent_are_creep
    [6, 1].each do |apart|
      found = histories(10 * apart + 1) { |place| place / apart * 0.01 }

      assert_operator found.count { |changes| changes.map(&:kind) == [:creep] && changes[0].log_ratio.between?(0.075, 0.125) }, :>=, 36
    end
  end

  def test_a_short_slope_in_a_long_history_is_creep_too
    found = histories(64) { |place| (place - 25).clamp(0, 10) * 0.01 }

    assert_operator found.count { |changes| changes.any? { _1.kind == :creep && _1.after >= 20 && _1.upto <= 40 } }, :>=, 36
  end

  def test_two_steps_are_not_creep
    assert_equal [%i[step step]], histories(60) { |place| place / 20 * 0.05 }.map { _1.map(&:kind) }.uniq
  end

  def test_a_step_amid_creep_is_told_apart
    found = histories(120) { |place| place * 0.001 + ((place >= 60) ? 0.08 : 0.0) }

    assert_operator found.count { |changes| changes.map { [_1.kind, _1.likeliest] }.sort_by(&:first) == [[:creep, nil], [:step, 60]] }, :>=, 36
  end

  def test_a_slowdown_that_was_soon_undone_shows_in_a_long_history
    found = histories(2000, count: 1) { |place| place.between?(700, 702) ? 0.08 : 0.0 }

    assert_equal [[700, true], [703, false]], found[0].map { [_1.likeliest, _1.log_ratio.positive?] }
  end

  def test_one_wild_round_is_no_change
    values = Array.new(40) { |place| 0.002 * (-1)**place }
    errors = [0.003] * 40
    values[20] = errors[20] = 0.1

    assert_empty track(values, errors).changes
  end

  def test_a_sure_change_within_the_margin_is_not_listed
    assert_empty track([0.0] * 20 + [0.015] * 20, [0.0] * 40).changes
  end

  def test_changes_lie_within_any_history
    forall(G.array(G.choose(-30..30), min: 1)) do |percents|
      track(percents.map { _1 / 100.0 }, [0.001] * percents.size).changes.each do |change|
        assert_includes 0...change.upto, change.after
        assert_operator change.upto, :<, percents.size
        assert_operator change.log_ratio.abs, :>=, Math.log(1.02)
      end
    end
  end

  private

  def histories(size, count: 40, each: 4)
    random = Random.new(size)
    Array.new(count) do
      rounds = Array.new(size) { |place| Array.new(each) { yield(place) + 0.015 * gaussian(random) } }
      track(rounds.map { _1.sum / each }, rounds.map { Paceline::Stats::Summary.spread(_1) / Math.sqrt(each) }, each).changes
    end
  end

  # A reference and one commit that is no different, a thousand times.
  def single_commits(each)
    random = Random.new(each)
    Array.new(1000) do
      rounds = Array.new(each) { 0.1 * gaussian(random) }
      track([0.0, rounds.sum / each], [0.0, Paceline::Stats::Summary.spread(rounds) / Math.sqrt(each)], each)
    end
  end

  def track(values, errors, rounds = 4)
    stored = {"metric" => "mean_ms", "rounds" => rounds, "places" => values.each_index.to_a, "log_ratios" => values, "errors" => errors}
    Paceline::History::Track.new(Paceline::History::StoredTimeline::Track.new(stored), margin: 0.02, alpha: 0.01)
  end
end
