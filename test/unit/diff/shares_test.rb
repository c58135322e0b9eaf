# frozen_string_literal: true

require "test_helper"
require "support/stored_runs"

class SharesTest < Minitest::Test
  PATHS = (0..9).map { "/#{_1}" }.freeze

  def setup = (@script = Paceline::Plan::Experiment.new(tmp, {"path" => PATHS}).scenario)

  def test_an_action_that_differs_gets_a_third_and_the_others_are_still_sampled
    shares = shares(changed: [3])
    by_action = shares.by_action(shares.extra).values

    assert_equal [@script.actions[3].name], shares.extra.actions
    assert_equal [0.3333, [0.0741]], [by_action.delete_at(3), by_action.uniq]
  end

  def test_a_larger_share_can_be_asked_for
    shares = shares(changed: 0..3, wanted: 0.75)

    assert_nil shares(changed: 0..3).extra
    assert_equal [0.1875] * 4 + [0.0417] * 6, shares.by_action(shares.extra).values
  end

  def test_changed_code_counts_unless_most_actions_run_it
    assert_equal 2, shares(changed: [3], touched: [5]).extra.actions.size
    assert_equal 1, shares(changed: [3], touched: 0..9).extra.actions.size
    assert_nil shares(touched: 0..9).extra
    assert_nil shares.extra
  end

  def test_a_deck_deals_only_the_named_actions
    name = @script.actions[3].name
    deck = Paceline::Scenario::Deck.new(@script, 1, [name])

    assert_equal [name], Array.new(20) { deck.deal(nil).name }.uniq
  end

  def test_extra_requests_sharpen_an_endpoint_and_add_nothing_to_its_weight
    round = tally(0 => [10] * 9, 1 => [100]).add_extra(tally(1 => [120] * 4))
    pooled = Paceline::Run::Tally.new.merge!(round).merge!(round)

    assert_in_delta 116, round.by_endpoint[1].mean
    assert_in_delta 0.9 * 10 + 0.1 * 116, round.mean
    assert_in_delta round.mean, pooled.mean
    assert_equal [10, 10], [round.times.count, round.counts[:served]]
  end

  def test_a_slower_endpoint_in_focus_is_found_sooner_and_stands_in_the_sentence
    factors = ->(round) { [1.0] * 3 + [1.15 + 0.045 * (-1)**round] + [1.0] * 21 }
    plain, focused = [nil, 3].map do |focus|
      runs = StoredRuns.new("#{tmp}/run#{focus}", endpoints: Array.new(25) { "GET /#{_1}" }, requests: 250, focus: focus)
      runs.write({"main" => 10, "branch" => {ms: 10, knobs: {}, factors: factors}}, rounds: 6)
    end

    assert_equal %i[undecided worse], [plain, focused].map { _1.comparisons.endpoints[3].verdict.outcome }
    assert_equal (0...25).to_a, focused.comparisons.endpoints.map(&:endpoint)
    assert_match(%r{\Abranch against main is undecided .*, and GET /3 is 15% slower \(\+}, focused.sentences.first)
  end

  private

  def shares(changed: [], touched: [], **share)
    endpoints = @script.actions.each_with_index.map do |action, index|
      {"endpoint" => action.steps.first.endpoint, "runs_changed_code" => touched.include?(index),
       "changes" => changed.include?(index) ? {"response" => ["+ new"]} : {}}
    end
    Paceline::Diff::Shares.new(@script, Paceline::Run::Counts.new({"variants" => [{"endpoints" => endpoints}]}), **share)
  end

  def tally(times)
    log = Paceline::Load::RequestLog.new("#{tmp}/requests", 0.0)
    times.each { |endpoint, own| own.each { log << Paceline::Load::Sample.new(endpoint, :timed, 0.0, _1 / 1000.0) } }
    log.close
    Paceline::Run::Tally.read("#{tmp}/requests")
  end
end
