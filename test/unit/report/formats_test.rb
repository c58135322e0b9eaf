# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class FormatsTest < Minitest::Test
  include Experiments

  def json(result) = JSON.parse(Paceline::Report::Formats::Json.render(result))

  def test_json_has_its_promised_shape
    found = json(experiment({"old" => 10, "new" => wobbling(8)}, rounds: "6"))
    variant = found["variants"].first
    primary, = found["comparisons"].select { |row| row["primary"] }

    assert_equal [1, result.run.dir, 6, "old", []], found.values_at("format", "run", "rounds", "baseline", "warnings")
    assert_equal ["old", turns_of("old"), 0], variant.values_at("name", "requests", "errors")
    assert_empty %w[ruby jit allocator server workers threads] - variant["observed"].keys
    assert_empty %w[mean_ms p50_ms p95_ms p99_ms max_ms throughput_rps cpu_ms memory_mb
      startup_s] - variant["metrics"].compact.keys
    assert_equal ["new", "mean_ms", nil, "better"], primary.fetch_values("variant", "metric", "endpoint", "outcome")
    assert_equal primary.values_at("low", "change", "high"), primary.values_at("low", "change", "high").uniq.sort
  end

  def test_an_unbounded_interval_is_null_and_shows_no_change_in_tables
    found = experiment({"old" => 10, "new" => 5}, rounds: "1")

    assert_equal [nil, nil, "undecided"], json(found)["comparisons"].first.fetch_values("low", "high", "outcome")
    assert_match(/^mean time \(ms\) +10\.0 +5\.00 +\? +too few rounds +undecided$/, Paceline::Report::Formats::Text.render(found, verbose: true))
  end

  def test_a_change_that_contradicts_its_figures_is_explained_once
    found = experiment({"old" => 10, "new" => proc { |_, round| round.even? ? 2 : 4.5 }}, rounds: "8")

    [Paceline::Report::Formats::Text.render(found, verbose: true), Paceline::Report::Formats::Markdown.render(found), Paceline::Report::Html::Page.new(found).to_markup.to_s]
      .each { |output| assert_equal 1, output.scan(/can disagree with the figures.*geometric mean of the rounds/).size }
    assert_empty experiment({"old" => 10, "new" => wobbling(8)}, rounds: "6").footnotes.grep(/can disagree/)
  end

  def test_zeros_are_named_as_the_reason_for_no_interval
    experiment({"a" => 10, "b" => 10}, rounds: "6")
    found = rewrite_rounds { |round, variant| variant["working_cpu_s"] = 0.0 if round["index"] > 2 }

    assert_match(/^CPU per request .* too often zero +undecided$/, Paceline::Report::Formats::Text.render(found, verbose: true))
  end

  def test_a_run_with_no_round_prints_in_every_format
    assert_raises(Paceline::FailedRequests) { experiment({"old" => 10, "new" => {ms: 1, status: 500}}, rounds: "1") }

    [Paceline::Report::Formats::Text, Paceline::Report::Formats::Markdown, Paceline::Report::Formats::Json].each do |format|
      assert_match(/No round was finished.*ended early/m, format.render(result))
    end
  end

  def test_names_stay_text_in_markdown
    found = experiment({"a|b" => 10, "</script><b>" => wobbling(8), "[x](y) *@all*" => 10}, rounds: "4", path: ["/`a`|b"])
    markdown = Paceline::Report::Formats::Markdown.render(found)

    assert_includes markdown, '| a\|b | &lt;/script&gt;&lt;b&gt; |'
    refute_match(/<|@all|(?<!\\)\[x|(?<!\\)`a/, markdown.gsub(%r{<details><summary>[^<@]*(@&[^<@]*)?</summary>|</details>}, ""))
    assert_equal [7], markdown.lines.grep(/\A\|/).map { |line| line.scan(/(?<!\\)\|/).size }.uniq
    assert_equal "</script><b>", json(found)["variants"][1]["name"]
  end

  def test_a_name_cannot_drive_the_terminal
    text = Paceline::Report::Formats::Text.render(experiment({"a\e[2J" => 10, "b" => 10}, rounds: "1"))

    refute_includes text + progress.string, "\e"
  end

  def test_more_variants_and_other_metrics_get_wider_intervals
    two = experiment({"a" => 10, "b" => wobbling(8, 0.02)}, rounds: "10", round_time: "20ms")
    four = experiment({"a" => 10, "b" => wobbling(8, 0.02), "c" => 10, "d" => 10}, rounds: "10", round_time: "20ms")

    assert_operator comparison(four)["high"], :>, comparison(two)["high"]
    assert_operator comparison(two, "cpu_ms")["high"], :>, comparison(two)["high"]
  end

  def test_counts_of_zero_are_judged
    experiment({"a" => 10, "b" => 10}, rounds: "6")
    outcomes = [0, 5000].map do |count|
      found = rewrite_rounds { |round|
        round["variants"].zip([0, count]) { |variant, objects|
          variant["allocations"] = objects
        }
      }
      comparison(found, "allocations")["outcome"]
    end

    assert_equal %w[same worse], outcomes
  end

  private

  def turns_of(name) = events.count { |kind, who, _, slice| kind == :perform && who == name && slice.phase == :timed }
end
