# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class AnswerTest < Minitest::Test
  include Experiments

  def sentence(result) = Paceline::Report::Answer.new(result).sentences.join("\n")

  def against(milliseconds, rounds: "8", **flags)
    sentence(experiment({"old" => 10, "new" => milliseconds}, rounds: rounds, **flags))
  end

  def test_faster_and_slower
    assert_match(/\Anew is 14% faster than old \(95% interval: 13% to 15%\)\.\z/, against(wobbling(8.6, 0.01)))
    assert_match(/\Anew is 30% slower than old \(99% interval: 2\d% to 3\d%\)\.\z/,
      against(wobbling(13, 0.01), confidence: "99%"))
    assert_match(/\Anew serves 25% more requests a second than old/, against(wobbling(8), users: "2"))
  end

  def test_the_same
    assert_match(/\Anew has the same mean time as old, within 2% \(95% interval: -0\.\d% to \+0\.\d%\)\.\z/,
      against(wobbling(10)))
  end

  def test_undecided_says_how_much_longer
    assert_match(/undecided after 8 rounds.* needs about \d+ more rounds \(\d+ (s|min)\)\.\z/, against(wobbling(10.5, 0.1)))
  end

  def test_without_an_interval_there_is_no_change
    assert_equal "new against old is undecided after 1 round: mean time 5.00 against 10.0 ms so far " \
      "(too few rounds to tell). A verdict needs about 7 more rounds (5 s).", against(5, rounds: "1")
  end

  def test_an_interval_that_says_nothing_is_left_out
    assert_match(/after 8 rounds: mean time [\d.]+ against 10.0 ms so far \(too few rounds to tell\)/, against(wobbling(10.5, 0.3)))
  end

  def test_a_forecast_is_rounded_and_hedged_far_ahead
    assert_match(/needs about \d0 more rounds/, against(wobbling(10.5, 0.1)))
    assert_match(/may need [\d,]+00 more rounds \(\d+ min\)\.\z/, against(wobbling(10.2, 0.1)))
  end

  def test_the_ends_of_a_narrow_interval_differ
    size, low, high = against(wobbling(8, 0.001)).match(/is (\S+)% faster .*: (\S+)% to (\S+)%/).captures.map(&:to_f)

    assert_operator low, :<, high
    assert_includes low..high, size
  end

  def test_the_best_variant_leads
    found = experiment({"old" => 10, "slow" => wobbling(12), "quick" => wobbling(8)}, rounds: "2", round_time: "20ms")

    assert_equal %w[quick slow], found.sentences.map { |line| line[/\w+/] }
    assert_equal %w[slow quick], found.to_h["comparisons"].select { |row| row["primary"] }.map { |row| row["variant"] }
  end

  def test_a_matrix_counts_all_but_its_best
    times = {"a" => 12, "b" => 9, "c" => 7, "d" => 13, "e" => 10}.transform_values { |time| wobbling(time) }
    first, *rest = experiment({"old" => 10, **times}, rounds: "8", round_time: "20ms").sentences

    assert_match(/\Ac is 30(\.\d)?% faster than old/, first)
    assert_equal ["Of the other 4 variants, 1 is better, 1 is the same and 2 are worse, against the same baseline."], rest
  end

  def test_the_standing_of_a_start_up_is_its_boot_time
    experiment({"app" => 10}, rounds: "1")
    found = rewrite_rounds { |_, variant| variant["cold_startup_s"] = 2.0 }

    assert_equal "starts in 1.00 s", Paceline::Report::Answer.new(found).standing
  end

  def test_a_cost_in_memory_or_cpu_is_told_with_the_gain
    experiment({"old" => 10, "new" => proc { |_, round| {ms: 8 + round / 1000.0, tail: 7} }}, rounds: "8")
    found = rewrite_rounds { |round, variant| variant["memory_mb"] = 119 + round["index"] / 100.0 }

    assert_match(/20% faster .*, and uses 50% more CPU, and uses 19% more memory, but it serves 33% fewer requests a second\.\z/,
      sentence(found))
  end

  def test_a_proven_loss_in_time_is_told_whatever_the_metric
    experiment({"old" => 10, "new" => wobbling(50)}, rounds: "6", metric: "cpu_ms")
    found = rewrite_rounds { |_, variant| variant["working_cpu_s"] *= 0.03 }

    assert_match(/\Anew uses 85(\.\d+)?% less CPU than old \(.*\), but it is 400% slower\.\z/, sentence(found))
  end

  def test_a_verdict_on_cpu_says_if_the_database_server_was_not_counted
    experiment({"old" => 10, "new" => wobbling(5)}, rounds: "6", metric: "cpu_ms")
    @writer.note([["database_cpu_missing", "Its processes cannot be seen."]])

    assert_match(/less CPU .*, but the database server's CPU time is not counted\.\z/, sentence(result))
  end

  def test_a_longer_tail_is_told_with_a_gain_in_the_mean
    spiky = proc { |slice, round| ((slice.index % 10 == 3) ? 20 : 5) + round / 1000.0 }

    assert_match(/% faster .*, but it has a 100% longer p95 time\.\z/, against(spiky))
  end

  def test_the_article_fits_the_spoken_number
    spiky = proc { |slice, round| ((slice.index % 10 == 3) ? 18 : 5) + round / 1000.0 }

    assert_match(/it has an 80% longer p95 time/, against(spiky))
  end

  def test_proven_losses_are_told_without_a_verdict_too
    experiment({"old" => 10, "new" => wobbling(20)}, rounds: "6", metric: "startup_s")
    found = rewrite_rounds do |round, variant|
      variant.merge!("startup_s" => round["index"].even? ? 0.5 : 2.0, "memory_mb" => 150 + round["index"] / 100.0)
    end

    assert_match(/\A[^\n]*undecided.*\), and it uses 50% more memory, and it is 100% slower\. /, sentence(found))
  end

  def test_a_variant_that_ended_the_run_by_failing_is_not_called_faster
    experiment({"old" => 10, "new" => wobbling(5)}, rounds: "6")
    @writer.amend("ending" => {"status" => "failed", "failed" => {"new" => 3}})

    assert_match(/undecided after 6 rounds, because .*requests.* failed/, sentence(result))
  end

  def test_one_variant_is_described
    assert_equal "app takes 10.0 ms a request (p95: 10.0 ms), serves 100 requests a second, and uses 100 MB of memory.",
      sentence(experiment({"app" => 10}, rounds: "1"))
  end

  def test_figures_keep_about_three_digits
    assert_equal %w[- 0.123 1.00 10.0 100 1,234,568],
      [nil, 0.1234, 0.9999, 9.999, 99.99, 1_234_567.8].map { |value| Paceline::Figures.number(value) }
    assert_equal "+0.0%", Paceline::Figures.change(-0.0001)
  end
end
