# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class WarningsTest < Minitest::Test
  include Experiments

  def run_with(replies = 10, **flags) = experiment({"old" => 10, "new" => replies}, rounds: "1", **flags)

  def assert_warns(code, part, result)
    assert_equal [code], result.warnings.map(&:first)
    assert_match part, result.warnings.first.last
  end

  def test_a_sound_run_has_none
    assert_empty run_with.warnings
  end

  def test_stopped_early
    run_with
    @writer.amend("ending" => nil)

    assert_warns "stopped_early", "cut off", result
  end

  def test_failed_requests
    flaky = proc { |slice| {ms: 10, status: (slice.index == 15) ? 500 : 200} }

    assert_warns "failed_requests", "1 request to new failed, the first GET / gave status 500",
      run_with(flaky, allow_errors: "10%")
  end

  def test_responses_differ
    assert_warns "responses_differ", "new answers otherwise than old at GET /a.", run_with({ms: 10, body: "other"})
  end

  def test_responses_differ_in_size_where_there_are_no_twins
    run_with({ms: 10, body: "x" * 500}, round_time: "500ms")

    assert_warns "responses_differ", "GET /a", rewrite_rounds { |_, variant| variant["twins"] = {} }
  end

  def test_tail_differs
    assert_warns "tail_differs", "new works on for 5.00 ms", run_with({ms: 10, tail: 5})
  end

  def test_a_small_tail_counts_once_the_rounds_agree_on_it
    assert_empty run_with({ms: 10, tail: 1}).warnings
    assert_warns "tail_differs", "1.00 ms", run_with({ms: 10, tail: 1}, rounds: "4")
    assert_empty run_with(proc { |_, round| {ms: 10, tail: round.even? ? 4 : 0} }, rounds: "4").warnings
  end

  def test_resting_cpu
    run_with

    assert_warns "resting_cpu", "new used 50%",
      rewrite_rounds { |_, variant| variant["resting_cpu_s"] = variant["working_cpu_s"] }
  end

  def test_generator_saturated
    run_with(users: "4")
    found = rewrite_rounds { |round|
      round["variants"].zip([0.1, 0.9]) { |part, share|
        part["generator_cpu_s"] = part["wall_s"] * share
      }
    }

    assert_warns "generator_saturated", "90% of new's time", found
  end

  def test_rate_not_sustained
    run_with(rate: "50")

    assert_warns "rate_not_sustained", "new did not keep up with 50",
      rewrite_rounds { |_, variant| variant["wall_s"] = variant["slices"] * 3.0 }
  end

  def test_cpu_throttled
    run_with

    assert_warns "cpu_throttled", "0.250 s", rewrite_rounds { |round| round["throttled_s"] = 0.25 }
  end

  def test_warmup_unfinished
    assert_warns "warmup_unfinished", "In 1 round", run_with(warmup: "auto", budget: "10s")
  end

  def test_no_major_gc
    run_with

    assert_warns "no_major_gc", "new",
      rewrite_rounds { |_, variant| variant.merge!("major_gcs" => 0, "missing_gc_s" => 0.1) }
    assert_warns "no_major_gc", "any variant",
      rewrite_rounds { |round| round["variants"].each { |part| part.merge!("major_gcs" => 0, "missing_gc_s" => 0.1) } }
  end

  def test_few_requests
    assert_warns "few_requests", "only 5 requests", run_with(round_time: "45ms")
  end

  def test_no_proc
    run_with
    @writer.amend("host" => {"proc" => false})

    assert_warns "no_proc", "are not measured", result
  end

  def test_a_note_of_every_round_is_told_once_in_every_format
    run_with(rounds: "2")
    found = rewrite_rounds { |_, variant| variant["notes"] = [["refused", "It called out"]] }

    [Paceline::Report::Formats::Text, Paceline::Report::Formats::Markdown, Paceline::Report::Formats::Json].each do |format|
      assert_equal 1, format.render(found).scan("It called out").size
    end
  end
end
