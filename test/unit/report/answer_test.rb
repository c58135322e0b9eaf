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
    assert_match(/undecided after 1 round: .*too few rounds for an interval/, against(5, rounds: "1"))
  end

  def test_a_cost_in_memory_or_cpu_is_told_with_the_gain
    experiment({"old" => 10, "new" => proc { |_, round| {ms: 8 + round / 1000.0, tail: 7} }}, rounds: "8")
    found = rewrite_rounds { |round, variant| variant["memory_mb"] = 119 + round["index"] / 100.0 }

    assert_match(/20% faster .*, and uses 50% more CPU, and uses 19% more memory\.\z/, sentence(found))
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
      [nil, 0.1234, 0.9999, 9.999, 99.99, 1_234_567.8].map { |value| Paceline::Report::Figures.number(value) }
    assert_equal "+0.0%", Paceline::Report::Figures.change(-0.0001)
  end
end
