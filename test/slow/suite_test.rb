# frozen_string_literal: true

require "support/end_to_end"

class SuiteTest < EndToEnd
  RUBIES = ENV.fetch("PACELINE_RUBIES", "/opt/rubies")
  ONCE = %w[--rounds 1 --round-time 1ms --warmup 0 --format json].freeze
  NAMES = Dir.glob("*.rb", base: "#{ROOT}/suite").map { _1.delete_suffix(".rb") }.sort.freeze

  def test_every_bundled_benchmark_gives_its_checksum
    assert_equal [NAMES], benchmarks(paceline("suite", *ONCE))
  end

  def test_the_checksums_hold_on_a_newer_ruby_and_its_jit
    run = paceline("suite", *ONCE, "--except", "forum", "--set", "ruby=#{RUBIES}/4.0", "--set", "jit=yjit")

    assert_equal [[NAMES - %w[forum]], %w[yjit]], [benchmarks(run), run.variants("observed", "jit")]
  end

  def test_the_forum_takes_its_variants_from_a_file_too
    config = write("variants.yml", "vary: { env.A: [1, 2] }")

    assert_equal [%w[calls forum]] * 2, benchmarks(paceline("suite", *ONCE, "--only", "calls,forum", "--config", config))
  end

  def test_jruby_runs_a_command_and_is_refused_for_an_app
    run = paceline("ab", "ruby -e 'puts RUBY_ENGINE.size'", "--set", "ruby=/usr/bin/jruby", "--extract", '\d+', *ONCE)

    assert_equal [5], run.variants("metrics", "value")
    assert_match(/is jruby, and Paceline's probe works only in apps on CRuby/, bench(rack_app, "--set", "ruby=/usr/bin/jruby", status: 2).err)
  end

  def test_perf_counts_an_event_of_a_command
    counter = Paceline::Sandbox::PerfCounter.new("page-faults", tmp)
    small, large = [0, 40].map do |megabytes|
      execute!(*counter.around([RbConfig.ruby, "--disable-gems", "-e", "'x' * (#{megabytes} << 20)"]))
      counter.count
    end

    assert_operator large, :>, small * 2
  end

  private

  def benchmarks(run) = run.variants("endpoints").map { |endpoints| endpoints.map { _1["name"] } }
end
