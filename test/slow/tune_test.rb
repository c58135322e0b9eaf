# frozen_string_literal: true

require "support/end_to_end"

# The budgets are far larger than these searches need, so that a slow machine changes nothing.
class TuneTest < EndToEnd
  QUICK = %w[--budget 30m --warmup 1 --round-time 0.1s --format json --set jit=off --set allocator=glibc].freeze
  ONLY_THREADS = %w[--set workers=0 --set env.RUBY_GC_HEAP_GROWTH_FACTOR=1.8].freeze

  def test_an_app_that_waits_gains_from_threads
    app = rack_app("sleep 0.05")
    write("app/config/puma.rb", "threads 1, 1\n")
    run = assert_unchanged(app) { paceline("tune", app, *QUICK, *ONLY_THREADS, "--users", "2", "--memory", "1GB") }

    assert_equal %w[gain threads=2], run.json["tune"].values_at("outcome", "winner")
    assert_equal [[1, 2], "better"], [run.variants("observed", "threads"), run.primary.first["outcome"]]
    assert_equal "export RAILS_MAX_THREADS=2", run.json.dig("tune", "snippets", "shell")
  end

  def test_one_user_gets_the_trial_of_a_shared_core_unless_a_time_has_a_limit
    app = rack_app("burn(0.003)")
    flags = ONLY_THREADS + %w[--set threads=1 --set jit=off --users 1 --warmup 60 --round-time 0.1s --rounds 1 --format json]
    tried = [[], %w[--slo p99=9s]].map do |limit|
      run = paceline("tune", app, *flags, *limit)
      round = JSON.parse(File.read("#{run.json["run"]}/search/001/rounds/0001/round.json"))
      round.values_at("inflation", "by_turns_because").any?
    end

    assert_equal [true, false], tried
  end

  def test_a_runaway_is_stopped_and_the_search_goes_on_to_say_that_nothing_fits
    app = rack_app('($hoard = "x" * (300 << 20)) && sleep if ENV["RAILS_MAX_THREADS"] == "1"')
    run = paceline("tune", app, *QUICK, *ONLY_THREADS, "--users", "2", "--memory", "5MB", "--timeout", "5m", status: 1)

    assert_match(/threads=1 ran away with memory/, run.json.dig("tune", "dropped", 0, "message"))
    assert_includes run.json.dig("tune", "tried").map { |one| one["name"] }, "threads=3"
    assert_match(/keeps the limits \(5 MB.*The smallest that was seen is .* MB/, run.err)
  end

  def test_a_command_gets_the_variables_for_its_own_heap
    write("job.rb", 'KEPT = Array.new(100_000) { "x" * 2 }; sleep 0.2 unless ENV["RUBY_GC_MALLOC_LIMIT"]')
    run = paceline("tune", *QUICK, "--", RbConfig.ruby, "--disable-gems", "job.rb")

    assert_equal "gain", run.json.dig("tune", "outcome")
    assert_operator run.json.dig("tune", "recommended", "variables").select { |name, _| name.end_with?("SLOTS") }.values.sum(&:to_i), :>, 100_000
  end

  def test_a_command_on_another_ruby_is_not_given_the_settings_of_this_one
    ruby = File.join(ENV.fetch("PACELINE_RUBIES", "/opt/rubies"), RUBY_VERSION.start_with?("3.4") ? "3.3" : "3.4", "bin/ruby")
    run = paceline("tune", "--round-time", "0.1s", "--", ruby, "--disable-gems", "-e", "1", status: 2)

    assert_match(/runs on Ruby 3\.[34].*--set ruby=3\.[34]/, run.err)
  end

  def test_the_budget_ends_a_boot_that_never_would
    assert_match(/Raise --budget/, paceline("tune", rack_app(boot: "sleep"), "--budget", "4s", status: 2).err)
  end
end
