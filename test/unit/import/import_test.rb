# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"
require "unit/helpers/properties"

class ImportTest < Minitest::Test
  include Plans
  include Properties

  def test_figures_follow_the_definitions_of_rails_ruby_bench
    bench("a/1.json", [[0.1, 0.2, 0.3], [0.4], []], startup: [4.0, 6.0])
    bench("a/2.json", [[0.5], [0.5]], startup: [11.0])
    figures = import("a").dig("variants", 0, "figures")

    assert_equal [6, %w[1.json 2.json]], figures.values_at("requests", "files")
    assert_close [100, 150, 350, 500], figures["request_ms"].values_at("p0", "p10", "p50", "p100")
    assert_close [0.4, 0.5, 0.57, 0.6], figures["thread_s"].values_at("p0", "p50", "p90", "p100")
    assert_close [4 / 0.6, 2 / 0.5], figures["throughputs"]
    assert_close [7, 6, 13], figures["startup_s"].values_at("mean", "median", "variance")
  end

  def test_all_three_versions_read_alike
    files = [
      bench("1.json", [[0.25, 0.75, 1.0]], version: nil),
      bench("2.json", [[0.25, 0.5, 0.25]], version: 2, memory: {final_rss: "2097152.0"}),
      bench("3.json", [[0.25, 0.5, 0.25]], memory: {master_puma_process: {final_rss: "2097152.0"}})
    ].map { |path| Paceline::Import::ResultFile.read(path) }

    assert_equal [{250.0 => 2, 500.0 => 1}], files.map { _1.requests.counts }.uniq
    assert_equal [nil, 2.0, 2.0], files.map(&:memory_mb)
  end

  def test_folders_are_cohorts_and_the_file_is_the_unit
    8.times do |index|
      bench("old/#{index}.json", [[0.2 + index % 3 * 0.001 + index * 1e-6] * 50])
      bench("new/#{index}.json", [[0.1 + index % 3 * 0.001 + index * 1e-6] * 50])
    end
    result = import("old", "new")

    assert_equal ["old", "new", "throughput_rps", "better", 8], [result["baseline"], *primary(result).values_at("variant", "metric", "outcome", "rounds")]
    assert_in_delta 0.99, primary(result)["change"], 0.01
    assert_equal ["unpaired"], result["warnings"].map { _1["code"] }
    assert_equal "worse", primary(import("old", "new", baseline: "new"))["outcome"]
  end

  def test_many_requests_in_one_file_decide_nothing
    bench("old/1.json", [[0.2, 0.21] * 500])
    bench("new/1.json", [[0.1, 0.11] * 500])

    assert_equal ["undecided", nil], primary(import("old", "new")).values_at("outcome", "low")
  end

  def test_more_load_does_not_pass_for_more_speed
    [3, 6].product([*0..7]) do |workers, index|
      bench("w#{workers}/#{index}.json", [[0.1 + index % 3 * 0.001 + index * 1e-6]] * workers, settings: {workers: workers})
    end
    result = import("w3", "w6")

    assert_equal "undecided", primary(result)["outcome"]
    assert_includes result["warnings"].last["message"], "w6 also differs from w3 in `workers` (6 against 3)"
    assert_includes import("w3/*", "w6/*")["warnings"].last["message"], "differ in `workers` (3 and 6)"
    assert_equal "better", primary(import("w3", "w6", cohorts_by: "workers"))["outcome"]
  end

  def test_cohorts_by_keys_of_the_settings_or_the_environment
    [["2.10.0", 0], ["2.9.0", 0], ["2.9.0", 100]].each_with_index do |(ruby, warmup), index|
      bench("all/#{index}.json", [[0.1 + index]], environment: {RUBY_VERSION: ruby}, settings: {warmup_iterations: warmup})
    end

    assert_equal %w[RUBY_VERSION=2.9.0 RUBY_VERSION=2.10.0], names(import("all", cohorts_by: "ruby_version"))
    assert_equal 3, names(import("all")).size
    assert_refused("--cohorts-by", "Did you mean `warmup_iterations`") { import("all", cohorts_by: "warmup_iteration") }
  end

  def test_rsb_histograms
    rsb("a/1.json", [1000, 3, 5000, 1], tag: 18)
    rsb("a/2.json", [2000, 6], tag: 19)
    result = import("a")
    figures = result.dig("variants", 0, "figures")

    assert_equal 1, names(result).size
    assert_close [1, 2, 2.3, 5], figures["request_ms"].values_at("p0", "p50", "p90", "p100")
    assert_close [2, 3], figures["throughputs"]
  end

  def test_errors_never_pass_for_speed
    8.times do |index|
      rsb("old/#{index}.json", [1000 + index, 1000 + index % 3])
      rsb("new/#{index}.json", [500 + index, 2000 + index % 3], errors: 900)
    end
    result = import("old", "new")

    assert_equal "undecided", primary(result)["outcome"]
    assert_includes result["warnings"].map { _1["code"] }, "failed_requests"
  end

  def test_copies_empty_results_and_other_json_are_left_out_by_name
    write("a/copy.json", "\uFEFF#{JSON.pretty_generate(JSON.parse(File.read(bench("a/1.json", [[0.1]])))).gsub("\n", "\r\n")}")
    bench("a/empty.json", [])
    write("a/process_output.json", '{"cohort_indices": []}')
    result = import("a")

    assert_equal ["1.json"], result.dig("variants", 0, "figures", "files")
    assert_equal %w[copy empty process_output], result["warnings"].map { _1["message"][/(\w+)\.json/, 1] }
  end

  def test_bad_files_are_refused_by_name
    {
      write("cut.json", '{"requests": {"times": [[0.1,') => "cut off", bench("text.json", [["fast"]]) => "`requests.times`",
      bench("newer.json", [[0.1]], version: 4) => "version 4", bench("falling.json", [[0.2, 0.1]], version: nil) => "rising",
      rsb("odd.json", [1, 2, 3]) => "pairs", write("other.json", "[]") => "no result", "#{tmp}/missing.json" => "Cannot read"
    }.each { |path, reason| assert_refused(path, reason) { import(path) } }
    assert_refused("each kind alone") { import(bench("a.json", [[0.1]]), rsb("b.json", [1, 1])) }
    assert_refused("startup_s") { import("a.json", metric: "startup_s") }
    assert_empty Dir.glob("#{tmp}/run*")
  end

  def test_a_histogram_has_the_percentiles_of_its_values
    forall(G.array(G.choose(1..20), min: 1), G.choose(0..100)) do |numbers, percent|
      sorted = numbers.sort
      place = percent / 100.0 * (sorted.size - 1)
      expected = sorted[place.floor] + (sorted[place.ceil] - sorted[place.floor]) * (place % 1)

      assert_in_delta expected, Paceline::Import::Histogram.of(numbers.map(&:to_f)).percentile(percent), 1e-9
    end
  end

  private

  def bench(name, times, version: 3, startup: [], **more)
    write(name, JSON.generate({version: version, settings: {}, environment: {}, startup: {times: startup}, requests: {times: times}, **more}.compact))
  end

  def rsb(name, latencies, tag: 1, errors: 0)
    write(name, JSON.generate(version: "wrk:2", settings: {benchmark_seconds: 2, server_cmd: "puma --tag puma_rsb_rack_#{tag}"},
      requests: {benchmark: {latencies: latencies, req_per_sec: [3, 2], errors: {status: errors, timeout: 0}}}))
  end

  def import(*paths, **flags)
    @imports = @imports.to_i + 1
    flags = {"format" => "json", "out" => "#{tmp}/run#{@imports}"}.merge(flags.transform_keys(&:to_s))
    output, complaints = capture_io { Paceline::CLI::ImportCommand.new(paths.map { File.expand_path(_1, tmp) }, flags).run }
    assert_empty complaints
    JSON.parse(output)
  end

  def names(result) = result["variants"].map { _1["name"] }

  def primary(result) = result["comparisons"].find { _1["primary"] }

  def assert_close(expected, found) = expected.zip(found) { |one, other| assert_in_delta one, other, 1e-9 }
end
