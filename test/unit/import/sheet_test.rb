# frozen_string_literal: true

require "test_helper"
require "json"

class SheetTest < Minitest::Test
  SERIES = {"old" => [10.5, 11.25, 1200.0], "new" => [8.0, 9.5, 7.75]}.freeze

  def test_tables_read_alike_however_they_were_saved
    [
      "old,new\n10.5,8\n11.25,9.5\n1200,7.75\n",
      "\uFEFFTimes of Monday;;\r\n\r\nrun;old;new\r\n1;10,5;8\r\n2;11,25;9,5\r\n;;\r\n3;1.200,00;7,75\r\n",
      "old,new\n\"10,5\",8\n\"11,25\",\"9,5\"\n1200,\"7,75\"\n",
      "Report\nold\tnew\n10.5\t8\n11.25\t9.5\n1,200.0\t7.75",
      ",old,new\n0,10.5,8\n1,11.25,9.5\n2,1.2e3,7.75\n",
      "old new\n10.5   8\n11.25  9.5\n1200 7.75\n",
      "Round,Variant,Value\n2,old,11.25\n1,old,10.5\n1,new,8\n2,NEW,9.5\n3,old,1200\n3,new,7.75\n",
      "\"old\",\"new\"\n\"10.5\",\"8\"\n\"11.25\",\"9.5\"\n\"1200\",\"7.75\"\n",
      "variant,value\nold,NA\nnew,8\nold,10.5\nold,11.25\nnew,9.5\nold,1200\nnew,7.75\nTotal,1247\n",
      "old,10.5\nnew,8\nold,11.25\nnew,9.5\nold,1200\nnew,7.75\n",
      "old,new\n10.5 ms,8ms\n11250 µs,9.5 ms\n1.2 s,7.75 ms\n"
    ].each { |text| assert_equal SERIES, series(write("times.csv", text)), text }
  end

  def test_a_variants_name_is_taken_for_no_unit_and_no_summary
    assert_equal ["mean_ms"], sheet(write("times.csv", "old,bulk_ops\n12 ms,9 ms\n13 ms,8 ms\n")).dig("series", "old", 0).keys
    assert_equal ["value"], sheet(write("times.csv", "old,bulk_ops\n12,9\n13,8\n")).dig("series", "old", 0).keys
    assert_equal({"sum" => [1.0, 2.0], "inject" => [3.0, 4.0]}, series(write("times.csv", "variant,value\nsum,1\nsum,2\ninject,3\ninject,4\nmean,2.5\n")))
  end

  def test_pairs_go_by_their_rounds_where_each_variant_lacks_another
    file = write("times.csv", "round,variant,value\n1,a,11\n2,a,12\n4,a,14\n1,b,21\n3,b,23\n4,b,24\n")

    assert_equal({"a" => [11.0, 14.0], "b" => [21.0, 24.0]}, series(file, paired: true))
  end

  def test_any_numbers_come_back_in_any_style
    random = Random.new(6)
    200.times do
      rows = Array.new(random.rand(3..8)) { Array.new(2) { (random.rand(0.5..5000) * 100).round / 100.0 } }
      separator, point = [%w[, .], %w[; ,], %w[; .], ["\t", ","]].sample(random: random)
      text = [%w[a b], *rows.map { |row| row.map { format("%.2f", _1).tr(".", point) } }].map { _1.join(separator) }.join("\r\n")

      assert_equal %w[a b].zip(rows.transpose).to_h, series(write("times.csv", text)), text
    end
  end

  def test_a_file_with_one_column_is_a_variant
    assert_equal({"a" => [1.5, 2.0], "b" => [1.25, 3.0]}, series(write("a.txt", "time\n1,5\n2\n"), write("b.txt", "# mine\n1.25\n\n3\n")))
  end

  def test_versions_can_be_names
    assert_equal({"3.3" => [5.0, 6.0], "3.4" => [4.0, 3.0]}, series(write("a.csv", "run,3.3,3.4\n1,5,4\n2,6,3\n")))
    assert_equal({"3.3" => [5.0, 6.0], "3.4" => [4.0, 3.0]}, series(write("a.csv", "version,time\n3.3,5\n3.4,4\n3.3,6\n3.4,3\n")))
  end

  def test_numbers_in_a_header_or_a_total_are_no_values
    expected = {"3.3" => [50.0, 60.0, 55.0, 52.0], "3.4" => [40.0, 30.0, 35.0, 32.0]}

    assert_equal expected, series(write("a.csv", "3.3,3.4\n50,40\n60,30\n55,35\n52,32\n\n217,137\n"))
    assert_equal expected, series(write("a.csv", "ruby,ms\n#{expected.flat_map { |name, values| values.map { "#{name},#{_1}\n" } }.join}"))
  end

  def test_a_heading_gives_its_column_a_unit
    assert_equal [[1200.0], [808.0]], series(write("a.csv", "old (s),new (ms)\n1.2,808\n")).values
  end

  def test_a_heading_that_names_a_rate_makes_higher_better
    assert_equal %w[score], sheet(write("a.csv", "old req/s,new req/s\n5,4\n"))["series"].values.flatten.flat_map(&:keys).uniq
  end

  def test_a_gap_costs_its_pair_and_is_told
    path = write("times.csv", "a,b\n1,2\nNA,4\n5,6\n")

    assert_equal [{"a" => [1.0, 5.0], "b" => [2.0, 6.0]}, %w[missing_values]], [series(path, paired: true), codes(path, paired: true)]
    assert_equal [2.0, 4.0, 6.0], series(path)["b"]
  end

  def test_hyperfine_gives_times_and_benchmark_ips_one_value_a_file
    results = {"a" => [0.5, 0.25], "b" => [0.125, 0.25]}.map { |command, times| {command: command, times: times, exit_codes: [0, 0]} }
    ips = [100, 50].map { |rate| write("#{rate}.json", JSON.generate([{name: "a", ips: rate}, {name: "b", ips: rate * 2}])) }

    assert_equal({"a" => [500.0, 250.0], "b" => [125.0, 250.0]}, series(write("h.json", JSON.generate(results: results))))
    assert_equal({"a" => [10.0, 20.0], "b" => [5.0, 10.0]}, series(*ips))
    assert_includes codes(ips.first), "single_value"
  end

  def test_bad_input_names_the_cause_and_the_place
    {
      "a,b\n1,2\n0,3\n" => /in.csv:3: `0` is not above zero/, "a,b\n1,2\n-4,3\n" => /in.csv:3: `-4`/,
      "a,b\n1,2\n2,fast\n3,4\n" => /in.csv:3: `fast` is no number/, "" => /holds no numbers/, "1\n2\n" => /only one variant/,
      "a,b\n1,5,2,5\n1,6,2,6\n" => /in.csv:2: .*decimal commas/, "a;b\n1,5;2.5\n1,6;2.6\n" => /`2.5` is no number in the style/,
      "1,123\n1,140\n" => /in.csv:1: `1,123` could be 1.123 or 1123/, "a;b\n1.110;808\n" => /in.csv:2: `1.110` could be/,
      '{"results": [' => /not whole JSON/, '{"results": [{"command": "x", "times": [1], "exit_codes": [1]}]}' => /runs of `x` failed/
    }.each do |text, message|
      assert_match message, assert_raises(Paceline::InputError, text) { sheet(write("in.csv", text)) }.message
    end
    assert_match(/2 of a, 1 of b/, assert_raises(Paceline::InputError) { sheet(write("a", "1\n2"), write("b", "1"), paired: true) }.message)
  end

  def test_a_spreadsheet_error_in_the_first_column_is_a_gap_and_not_a_comment
    %w[#DIV/0! #N/A].each do |error|
      path = write("times.csv", "old,new\n#{error},1\n4,2\n5,3\n")

      assert_equal({"old" => [4, 5], "new" => [1, 2, 3]}, series(path))
      assert_includes codes(path), "missing_values"
    end
  end

  private

  def sheet(*paths, paired: false) = Paceline::Import::Measurements.new(paths, paired: paired, higher_is_better: false).to_h

  def series(...) = sheet(...)["series"].transform_values { |rounds| rounds.map { _1.values.first.round(9) } }

  def codes(...) = sheet(...)["notes"].map(&:first)
end
