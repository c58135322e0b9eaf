# frozen_string_literal: true

require "test_helper"
require "nokogiri"
require "support/stored_runs"
require "unit/helpers/properties"

class HtmlTest < Minitest::Test
  include Properties

  Report = Paceline::Report

  def stored(variants = {"old" => 10, "new" => 8}, requests: 60, endpoints: ["GET /a", "GET /b"], **options, &more)
    StoredRuns.new(Dir.mktmpdir("run", tmp), requests: requests, endpoints: endpoints).write(variants, **options, &more)
  end

  # Without the chart library, which takes long to parse.
  # The `td` elements of a table's column with these cells.
  def column(cells)
    table = Paceline::Table.new(%w[name outcome], cells.map { |cell| ["a", cell] })
    Nokogiri::HTML5(Report::Html::SortableTable.new(table).to_markup.to_s).css("td:last-child")
  end

  def page(result) = Nokogiri::HTML5(Report::Html::Page.new(result).to_markup.to_s)

  def rows(page, title)
    figure = page.css("figure").find { |each| each.at("h3").text == title }
    JSON.parse(figure.at("script").text).dig("data", "values")
  end

  def test_the_first_screen_has_the_answer_the_warnings_and_the_interval
    result = stored(head: {"notes" => [["left_out", "One was left out."]]})
    summary = page(result).at(".summary")
    verdict = result.comparisons.primary.first.verdict

    assert_equal result.sentences.first, summary.at("h1").text
    assert_includes summary.at(".warnings").text, "One was left out."
    assert_equal [[verdict.low.round(6), verdict.high.round(6), "better"]],
      rows(summary, "Change in mean time against old").map { |row| row.values_at("low", "high", "outcome") }
  end

  def test_a_proven_change_has_a_word_in_place_of_its_sign
    result = stored(rounds: 8)
    found = page(result)

    assert_match(/\Abetter: \d+\.\d% lower\z/, found.at(".tiles .outcome").text)
    assert_match(/\A\d+\.\d% lower\z/, found.at("td:nth-child(4)").text)
    markdown = Report::Formats::Markdown.render(result)
    assert_match(/\| \d+\.\d% lower \|.*\| better \|/, markdown)
    refute_match(/\| [-+][\d.]+% \|.*\| (better|worse) \|/, markdown)
  end

  def test_an_interval_that_says_nothing_is_not_shown
    result = stored({"old" => 10, "new" => {ms: 10, knobs: {}, factors: ->(round) { [round.even? ? 0.4 : 2.5] * 2 }}})
    found = page(result)
    row, = rows(found, "Change in mean time against old")

    refute_nil result.comparisons.primary.first.verdict.low
    assert_equal [false, "undecided"], row.values_at("bounded", "label")
    assert_equal "undecided", found.at(".tiles .outcome").text
    refute_match(/% to \+\d{3}/, found.text)
    assert_equal "No single endpoint has a proven change.", found.at(".biggest").text
  end

  def test_an_outcome_in_doubt_is_shown_as_undecided
    found = page(stored(head: {"ending" => {"status" => "failed", "failed" => {"new" => 9}}}))

    assert_equal ["undecided"], rows(found, "Change in mean time against old").map { |row| row["outcome"] }
    assert_empty found.css(".outcome.better")
  end

  def test_the_interval_narrows_to_that_of_the_verdict
    result = stored(rounds: 8)
    looks = rows(page(result), "The interval as it narrowed")
    verdict = result.comparisons.primary.first.verdict

    assert_equal (1..8).to_a, looks.map { |look| look["round"] }
    assert_equal [verdict.low, verdict.change, verdict.high].map { |value| value.round(6) }, looks.last.values_at("low", "change", "high")
  end

  def test_a_matrix_leads_with_its_best_and_has_tables_for_all
    found = page(stored(StoredRuns.matrix))
    cells = rows(found, "Change in mean time").to_h { |cell| [cell.values_at("down", "across"), cell["outcome"]] }

    assert_match(/\Ajit=yjit,allocator=jemalloc is/, found.at("h1").text)
    assert_equal %w[baseline better worse], cells.fetch_values(%w[off glibc], %w[yjit glibc], %w[off mimalloc])
    assert_equal 9, rows(found, "Throughput against memory").size
    assert_equal 8, found.css("th:first-child").count { |heading| heading.text == "metric" }
  end

  def test_a_tiny_difference_in_memory_looks_tiny
    figure = page(stored(StoredRuns.matrix, rounds: 1)).css("figure").find { |each| each.at("h3").text == "Throughput against memory" }
    low, high = JSON.parse(figure.at("script").text).dig("layer", 0, "encoding", "x", "scale", "domain")

    assert_operator high / low, :>, 1.2
  end

  def test_a_start_up_leads_with_its_boot_time
    head = {"boot_profiles" => {"app" => {"gems" => [["rack", 0.1, 1.0]]}}}
    found = page(stored({"app" => 10}, rounds: 1, command: "startup", head: head, plan: {"metrics" => %w[startup_s mean_ms]}))

    assert_equal ["start-up time (s)", "first request (ms)"], found.css(".tiles .note").map(&:text)
    assert_includes found.text, "a separate boot"
  end

  def test_measurements_from_elsewhere_name_their_files_and_no_host
    head = {"series" => {"old" => [{"mean_ms" => 10}], "new" => [{"mean_ms" => 8}]}, "host" => {"cpu" => "Z80"}}
    text = page(stored(rounds: 0, head: head, plan: {"metrics" => ["mean_ms"], "files" => %w[a.txt b.txt]})).text

    assert_includes text, "read from a.txt, b.txt."
    refute_includes text, "Z80"
  end

  def test_a_bar_that_is_cut_short_is_marked
    cells = [[-0.1, 0.1], [-0.9, 0.1], [-0.1, 500.0]].map { Paceline::Cell::Interval.new(*_1) }

    assert_equal [nil, "cut-left", "cut-right"], column(cells).css("i").map { |bar| bar["class"] }
  end

  def test_a_figure_carries_the_value_to_sort_by
    cells = [
      Paceline::Cell::Number.new(1234.5, :estimate), Paceline::Cell::Change.new(500.0),
      Paceline::Cell::Compared.new(2.0, 0.5), Paceline::Cell::Number.new(nil), Paceline::Cell::NONE
    ]

    assert_equal ["~1,235", "over +9999%", "2.00 +50.0%", "-", "-"], column(cells).map(&:text)
    assert_equal ["1234.5", "500", "2", nil, nil], column(cells).map { |cell| cell["data-sort"] }
  end

  def test_a_name_that_looks_like_a_figure_stays_text
    names = ["-10.0% to +10.0%", "10 (+5.0%)", "better", "<b>"]
    found = column(names)

    assert_equal names, found.map(&:text)
    assert_empty found.flat_map { |cell| cell.element_children.to_a }
  end

  def test_the_warm_up_curve_falls_to_the_usual_time
    result = stored(endpoints: ["GET /a"])
    times = rows(page(result), "Warm-up").select { |row| row["variant"] == "old" }.map { |row| row["time"] }

    assert_operator times.first, :>, 2 * times.last
    assert_in_epsilon result.totals.first.tally.times.mean, times.last, 0.2
  end

  def test_percentiles_are_those_that_the_samples_support
    table = page(stored(requests: 100)).css("table").find { |each| each.css("th").any? { |heading| heading.text == "p50" } }

    assert_equal ["time (ms)", "p50", "p75", "p90", "p95", "p99", "max"], table.css("th").map(&:text)
    table.css("small").map(&:text).tap { |changes| assert_equal 6, changes.size }.each { |change| assert_in_delta(-20, change.to_f, 1) }
  end

  def test_quantiles_agree_with_percentiles
    forall(G.array(G.choose(1..100_000), min: 1), G.choose(1..100)) do |values, percent|
      times = Paceline::Load::Distribution.new
      values.each { |value| times.add(value / 10.0) }

      assert_equal [times.percentile(percent)], Report::Html::Quantiles.new(times).at([percent / 100.0])
    end
  end

  def test_only_topics_with_data_are_shown
    series = {"series" => {"old" => [{"mean_ms" => 10}] * 12, "new" => [{"mean_ms" => 8}, {"mean_ms" => 9}] * 5}, "paired" => false}
    topics = [stored, stored(rounds: 0), stored(rounds: 0, head: series, plan: {"metrics" => ["mean_ms"]})]
      .map { |result| page(result).css("h2").map(&:text) }

    assert_equal [["Figures", "Distribution", "Rounds", "Start-up and warm-up", "Memory and GC", "What ran"], ["What ran"],
      ["Figures", "Rounds", "What ran"]], topics
  end

  def test_a_result_brings_its_own_exhibits_and_listings
    result = stored(rounds: 0, head: {"repeat" => "paceline compare 'a&b'"})
    def result.exhibits = [Report::Exhibit.new(title: "Own", chart: {mark: "bar", data: {values: [{size: Float::NAN, name: "\xff".b}]}})]

    def result.listings = [["Settings", "A=1\nB=<2>"]]

    assert_equal [{"size" => nil, "name" => "\uFFFD"}], rows(page(result), "Own")
    assert_equal ["A=1\nB=<2>", "paceline compare 'a&b'"], page(result).css("pre").map(&:text)
  end

  def test_a_large_run_makes_a_small_file
    result = stored(StoredRuns.matrix, rounds: 3, requests: 150, endpoints: Array.new(150) { |index| "GET /pages/#{index}" })

    assert_operator Report::Html.render(result).bytesize, :<, 3_000_000
  end

  def test_a_page_that_cannot_be_made_costs_only_a_message
    result = stored(rounds: 1)
    def result.exhibits = [Report::Exhibit.new(title: "Own", widget: "missing")]

    assert_output("", /has no report.html, but its result is stored: .*missing.js/) { assert_nil Report::Formats.leave_page(result) }
    assert_equal %w[rounds run.json], Dir.children(result.run.dir).sort
  end

  def test_the_text_names_the_page_once_it_is_there
    result = stored(rounds: 1)

    refute_includes Report::Formats::Text.render(result), "report.html"
    assert_includes Report::Formats.leave_page(result).then { |path| Report::Formats::Text.render(result).sub(path, "PAGE") }, "Charts: PAGE\n"
  end
end
