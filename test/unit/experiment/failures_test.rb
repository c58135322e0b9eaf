# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class FailuresTest < Minitest::Test
  include Experiments

  def test_a_failure_ends_the_run_stops_all_and_keeps_the_finished_rounds
    breaking = proc { |_, round| {ms: 10, status: (round == 3) ? 500 : 200} }
    error = assert_raises(Paceline::FailedRequests) { experiment({"a" => 10, "b" => breaking}, rounds: "5") }

    assert_match(/to b failed.*status 500/, error.message)
    assert_equal [[:stop, "a", 3], [:stop, "b", 3]], events.last(2).sort
    assert_equal 2, result.rounds
    assert_equal "b booted\n", File.read("#{result.run.dir}/rounds/0003/2.log")
  end

  def test_allowed_failures_never_count_as_fast
    flaky = proc { |slice| slice.index.odd? ? {ms: 1, status: 500} : 10 }
    found = experiment({"a" => wobbling(10), "b" => flaky}, rounds: "6", allow_errors: "60%")

    assert_operator found.to_h["variants"].last["metrics"]["mean_ms"], :>=, 10
    assert_operator comparison(found, "throughput_rps")["change"], :<, 0
    assert_includes found.warnings.map(&:first), "failed_requests"
  end

  def test_more_failures_than_allowed_end_even_a_short_round
    flaky = proc { |slice| {ms: 10, status: (slice.index % 5).zero? ? 500 : 200} }

    assert_raises(Paceline::FailedRequests) { experiment({"a" => 10, "b" => flaky}, rounds: "1", allow_errors: "10%") }
  end

  def test_an_extra_redirect_does_not_lower_the_mean
    found = experiment({"a" => 10, "b" => [{ms: 1, status: 302}, {ms: 10, endpoint: 1, redirected: true}]}, rounds: "6")

    assert_equal [0.1, "worse"], comparison(found).values_at("change", "outcome")
    assert_in_delta 10 / 11.0 - 1, comparison(found, "throughput_rps")["change"]
  end

  def test_failing_the_slow_endpoint_is_not_better
    healthy = proc { |slice| slice.index.even? ? {ms: 5} : {ms: 50, endpoint: 3} }
    broken = proc { |slice| slice.index.even? ? {ms: 5} : {ms: 1, endpoint: 3, status: 500} }
    found = experiment({"old" => healthy, "new" => broken}, rounds: "12", allow_errors: "60%")

    assert_empty(found.to_h["comparisons"].select { |row| row["outcome"] == "better" })
  end

  def test_failing_every_request_is_not_better
    found = experiment({"old" => wobbling(10), "new" => {ms: 1, status: 500}}, rounds: "6", allow_errors: "100%")

    refute_equal "better", comparison(found)["outcome"]
  end

  def test_extra_redirects_do_not_improve_the_median
    detour = [{ms: 1, status: 302}, {ms: 1, status: 302, endpoint: 1, redirected: true},
      {ms: 10, endpoint: 1, redirected: true}]
    found = experiment({"old" => wobbling(10), "new" => detour}, rounds: "6", metric: "p50_ms")

    refute_equal "better", comparison(found, "p50_ms")["outcome"]
  end
end
