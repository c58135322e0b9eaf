# frozen_string_literal: true

require "test_helper"
require "csv"
require "stringio"
require "support/stored_runs"

class ExportsTest < Minitest::Test
  NAMES = ["</script><b>", "=1+1", "a|b", "say \"hi\", a/b-4"].freeze

  def stored(variants = {"old" => 10, "new" => 8}, endpoints: ["GET /a", "GET /b"], **options, &more)
    StoredRuns.new(Dir.mktmpdir("run", tmp), endpoints: endpoints).write(variants, rounds: 3, **options, &more)
  end

  def oddly_named = stored(NAMES.to_h { |name| [name, 10] }, endpoints: NAMES, rounds: 1)

  def output(format, result) = StringIO.new.tap { |io| Paceline::Report::Formats.write(format, result, io, verbose: true) }.string

  # Each line's name, and its values by unit.
  def benchmarks(result)
    output("go", result).lines.grep(/\ABenchmark/).map(&:split).map do |name, count, *pairs|
      [name, pairs.each_slice(2).to_h { |value, unit| [unit, Float(value)] }.merge("count" => Integer(count))]
    end
  end

  def test_csv_has_every_request
    result = stored
    rows = CSV.parse(output("csv", result), headers: true)
    timed = rows.select { |row| row.values_at("variant", "phase") == %w[new timed] }

    assert_equal 3 * 2 * (60 + StoredRuns::WARMUP), rows.size
    assert_equal ["3", "GET /b", "200", "false", nil], timed.last.values_at("round", "endpoint", "status", "redirected", "failure")
    assert_in_delta result.totals.last.tally.times.sum, timed.sum { |row| Float(row["time_ms"]) }, 0.01
  end

  def test_csv_is_written_in_pieces
    pieces = []
    result = StoredRuns.new(File.join(tmp, "run"), requests: 5000).write({"one" => 10}, rounds: 1)
    pieces.define_singleton_method(:write) { |text| push(text.bytesize) }
    Paceline::Report::Formats.write("csv", result, pieces)

    assert_operator pieces.max, :<, pieces.sum / 3
  end

  def test_names_are_no_formulas_in_csv
    rows = CSV.parse(output("csv", oddly_named), headers: true)

    %w[variant endpoint].each { |column| assert_equal ["</script><b>", "'=1+1", "a|b", NAMES.last], rows[column].uniq }
  end

  def test_go_has_a_line_for_each_round_in_its_units
    result = stored
    lines = benchmarks(result)
    first = result.run.measurements(0).first

    assert_equal ["BenchmarkCompare/variant=old"] * 3 + ["BenchmarkCompare/variant=new"] * 3, lines.map(&:first)
    assert_equal [60, 5000], lines.first.last.fetch_values("count", "allocs/op")
    assert_in_epsilon first.tally.times.mean * 1e6, lines.first.last.fetch("ns/op")
    assert_in_epsilon first.raw("startup_s") * 1e9, lines.first.last.fetch("startup-ns")
    assert_in_epsilon first.memory_mb * 2**20, lines.first.last.fetch("memory-B")
    assert_includes output("go", result), "\nUnit ops/s better=higher\n"
  end

  def test_a_name_stays_one_part_of_a_go_name
    assert_equal ["<%2Fscript><b>", "=1+1", "a|b", "say%20\"hi\",%20a%2Fb%2D4"],
      benchmarks(oddly_named).map { |name, _| name.delete_prefix("BenchmarkCompare/variant=") }
  end

  def test_steps_of_load_are_not_passed_off_as_repeats
    result = stored({"app" => 10}, rounds: 2) { |round| {"load" => {"users" => round}} }

    assert_equal %w[users=1 users=2], benchmarks(result).map { |name, _| name.split("/").last }
    assert_equal ["value"], JSON.parse(output("bencher", result)).dig("app", "latency").keys
  end

  def test_bencher_gets_nanoseconds_between_the_lowest_and_highest_round
    result = stored
    found = JSON.parse(output("bencher", result))
    low, high = result.run.measurements(1).map { |part| part.tally.times.mean }.minmax

    assert_equal ["old", "old: GET /a", "old: GET /b", "new", "new: GET /a", "new: GET /b"], found.keys
    assert_empty %w[latency throughput p95-ms memory-mb] - found["new"].keys
    [result.totals.last.tally.times.mean, low, high].zip(found.dig("new", "latency").fetch_values("value", "lower_value", "upper_value"))
      .each { |milliseconds, value| assert_in_delta milliseconds * 1e6, value }
    assert_empty NAMES - JSON.parse(output("bencher", oddly_named)).keys
  end

  def test_a_warning_goes_with_every_format
    result = stored(rounds: 0, head: {"notes" => [["left_out", "One was left out."]]})

    Paceline::Report::Formats::NAMES.each do |format|
      assert_includes capture_io { print output(format, result) }.join, "One was left out.", format
    end
  end

  def test_an_unknown_format_is_refused
    assert_match(/`htm` is no format.*html/, assert_raises(Paceline::InputError) { output("htm", stored(rounds: 0)) }.message)
  end

  def test_markdown_shows_what_changed_and_folds_the_tables
    shown, metrics, *folded = output("markdown", stored(rounds: 6)).split("<details>")

    assert_match(/^\| mean time \| [\d.]+ → [\d.]+ ms \| [\d.]+% lower \| .* \| `.*●.*` \| better \|$/, shown)
    assert_includes metrics, "| p95 time (ms) |"
    assert_match(%r{\A<summary>Endpoints of new</summary>\n\n\| mean time.*GET /b.*\n\n</details>}m, folded.first)
  end

  def test_an_unknown_format_is_refused_with_a_hint
    error = assert_raises(Paceline::InputError) { output("markdwn", stored(rounds: 0)) }

    assert_match(/`markdwn` is no format.*markdown/, error.message)
  end

  def test_markdown_fits_a_comment
    result = stored(rounds: 0)
    def result.tables = [Paceline::Table.new(%w[name value], [["\u00e9" * 30, "1"]] * 500)] * 50
    markdown = output("markdown", result)

    assert_operator markdown.bytesize, :<=, 60_000
    assert_equal markdown.scan("<details>").size, markdown.scan("</details>").size
    assert_match(/ 400 more .*left out/m, markdown)
  end

  def test_a_listing_comes_out_as_it_is
    result = stored(rounds: 0)
    def result.listings = [["Settings", "A=*1*\n```\n"]]

    assert_includes output("markdown", result), "Settings:\n\n````\nA=*1*\n```\n````\n"
    assert_includes output("text", result), "Settings:\n  A=*1*\n  ```\n"
  end
end
