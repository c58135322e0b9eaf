# frozen_string_literal: true

require "test_helper"
require "support/stored_runs"

class FixEvidenceTest < Minitest::Test
  Fix = Paceline::Fix

  def test_a_gain_on_its_own_endpoint_proves_a_patch
    found = evidence { [0.7, 1] }

    assert_nil found.rejection
    assert_equal 0, found.gain.endpoint
    assert_predicate found, :settled?
  end

  def test_a_gain_elsewhere_or_within_the_margin_proves_nothing
    assert_equal :no_difference, evidence { [1, 0.7] }.rejection.cause
    assert_nil evidence { |round| [round.even? ? 0.978 : 0.992, 1] }.gain
  end

  def test_a_loss_anywhere_rejects_it
    assert_match(%r{worse on GET /b}, evidence { [0.5, 1.1] }.rejection.reason)
  end

  def test_a_likely_loss_asks_for_more_rounds
    unclear = ->(round) { [0.5, round.even? ? 0.9 : 1.8] }

    refute_predicate evidence(&unclear), :settled?
    assert_match(%r{cannot rule out a loss of 10% on GET /b}, evidence(&unclear).gaps.first)
    assert_equal :undecided, evidence(endpoints: [0, 1], &unclear).rejection.cause
  end

  def test_the_other_endpoints_take_nothing_of_its_error_rate
    found = evidence(rounds: 4, pages: Array.new(20) { "GET /#{_1}" }) { |round| [round.even? ? 0.66 : 0.74, *[1] * 19] }

    assert_equal :undecided, found.result.comparisons.endpoints.first.verdict.outcome
    assert_equal 0, found.gain.endpoint
  end

  def test_a_patch_that_acts_everywhere_leads_with_an_endpoint_like_any_other
    assert_equal 1, evidence(endpoints: [0, 1], broad: true) { [0.8, 0.5] }.gain.endpoint
    assert_predicate evidence(endpoints: [], broad: true) { [0.8, 0.5] }.gain, :primary
  end

  def test_too_few_rounds_prove_nothing
    assert_equal :undecided, evidence(rounds: 3) { [0.5, 1] }.rejection.cause
  end

  private

  def evidence(rounds: 8, endpoints: [0], broad: false, pages: ["GET /a", "GET /b"], &factors)
    variants = {"present" => 40, "patch a" => {ms: 40, knobs: {}, factors: factors}}
    result = StoredRuns.new(Dir.mktmpdir(nil, tmp), endpoints: pages).write(variants, rounds: rounds)
    candidate = Fix::Candidate.new("patch a", Fix::Proposal.new(broad: broad), nil)
    candidate.endpoints = endpoints
    Fix::Evidence.new(result, 1, candidate)
  end
end
