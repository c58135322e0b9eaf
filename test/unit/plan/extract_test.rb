# frozen_string_literal: true

require "test_helper"

class ExtractTest < Minitest::Test
  TOOK = 'took ([\d.]+)'

  def test_the_unit_is_that_of_the_converted_value
    units = {"1.2 s" => "ms", "3 GB/s" => "MB/s", "60 fps" => "fps", "9 ops/s" => "ops/s", "2k i/s" => "i/s", "5" => nil, "5 sesame" => nil}
    found = units.keys.to_h do |printed|
      extract = Paceline::Plan::Extract.new('([\d.]+)')
      extract.value(printed, round: 1) { flunk _1 }
      [printed, extract.unit]
    end

    assert_equal units, found
  end

  def test_times_become_milliseconds
    {
      "990 ms" => 990, "1.2 s" => 1200, "1.2s" => 1200, "1.2 Seconds" => 1200, "850 µs" => 0.85, "850 μs" => 0.85,
      "12 ns/op" => 12e-6, "2 min" => 120_000, "1m2.5s" => 62_500, "0m1.5s" => 1500, "1h 1m 1s" => 3_661_000,
      "1 minute 5.2 seconds (files took" => 65_200, "1:02.5" => 62_500, "1:00:01" => 3_601_000,
      "2 s 300 ms of it in GC" => 2000, "1.2\e[0m s" => 1200
    }.each do |text, expected|
      [TOOK, 'took (\d\S*(?: \w+)?)'].each { |pattern| assert_in_epsilon expected, value("took #{text}\n", pattern), 1e-9, text }
    end
  end

  def test_sizes_become_megabytes_and_multiples_are_multiplied_out
    {
      "512 KB" => 0.5, "512KiB" => 0.5, "1.5 MB" => 1.5, "2 GB/s" => 2048, "1048576 bytes" => 1, "3 megabytes" => 3,
      "1.5k" => 1500, "1.5k i/s" => 1500, "2.5M (± 1%) i/s" => 2_500_000, "2 million" => 2e6, "7" => 7, "7 frames" => 7
    }.each { |text, expected| assert_in_epsilon expected, value("took #{text}\nms"), 1e-9, text }
  end

  def test_units_that_scale_are_compared
    [["990 ms", "1.2 s"], ["990 i/s", "1.2k i/s"], ["990/s", "1.2k/s"], %w[990 1.2k], ["990 kB/s", "1.2 MB/s"], ["1 row", "2 rows"]].each do |texts|
      before, after = round(*texts)

      assert_includes 1.2..2, after / before, texts
    end
  end

  def test_units_that_cannot_be_converted_are_refused
    [["990 ms", "1.2"], ["990 ops/s", "1.2 kops/s"], ["990 MB", "1.2 s"], %w[990M 1.2B], ["5 MB/s", "5 MB/min"]].each do |texts|
      assert_match(/cannot convert/, catch(:why) { round(*texts) }, texts)
    end
  end

  def test_the_unit_may_change_between_experiments
    extract = Paceline::Plan::Extract.new(TOOK)

    assert_equal [5, 5], ["took 5", "took 5 ms"].each_with_index.map { |text, round| extract.value(text, round: round) { flunk _1 } }
  end

  def test_a_part_of_a_time_is_refused
    {"2m3.5s" => '([\d.]+)s', "1 minute 3 seconds" => '([\d.]+) seconds', "2:03.50" => ':([\d.]+)', "took 1,2 s" => TOOK}.each do |text, pattern|
      assert_match(/only a part/, catch(:why) { value(text, pattern) }, text)
    end
    assert_equal [3500, 12, 250], [value("0m3.5s", '([\d.]+)s'), value("took 12,34"), value("run 1:250 ms", ':(\d+)')]
  end

  private

  def value(text, pattern = TOOK) = Paceline::Plan::Extract.new(pattern).value(text) { throw :why, _1 }

  def round(*texts)
    extract = Paceline::Plan::Extract.new(TOOK)
    texts.map { |text| extract.value("took #{text}", round: 1) { throw :why, _1 } }
  end
end
