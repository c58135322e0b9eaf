# frozen_string_literal: true

require "test_helper"
require "open3"
require "support/stored_runs"

# benchcmp is the Go project's older reader of the format that benchstat reads.
class GoFormatTest < Minitest::Test
  NAMES = {"jit=off" => "jit=off", "say \"hi\", a/b-4" => "say%20\"hi\",%20a%2Fb%2D4"}.freeze

  def test_benchcmp_reads_the_time_of_each_variant_in_each_round
    skip "benchcmp is not installed; .ci/install installs it" unless Paceline::Sandbox::Executable.find("benchcmp")

    results = [10, 8].map { |ms| StoredRuns.new(Dir.mktmpdir("run", tmp)).write(NAMES.transform_values { ms }, rounds: 3) }
    names, *times = benchcmp(results).transpose

    assert_equal NAMES.values.flat_map { ["BenchmarkCompare/variant=#{_1}"] * 3 }, names
    results.zip(times) do |result, read|
      means = [0, 1].flat_map { result.run.measurements(_1) }.map { |round| round.tally.times.mean }
      means.zip(read) { |ms, ns| assert_in_delta ms * 1e6, Float(ns), 1 }
    end
  end

  private

  # The rows of its table of ns/op: the name, the old time, the new time and the change.
  def benchcmp(results)
    files = results.zip(%w[old new]).map do |result, name|
      File.open("#{tmp}/#{name}.txt", "w") { |file| Paceline::Report::Formats.write("go", result, file) }
      "#{tmp}/#{name}.txt"
    end
    out, err, status = Open3.capture3("benchcmp", *files)
    assert_predicate status, :success?, err
    out.split("\n\n").first.lines.drop(1).map(&:split)
  end
end
