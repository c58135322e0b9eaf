# frozen_string_literal: true

require "support/end_to_end"

class LoadTest < EndToEnd
  SEEDED = <<~YAML
    scenario:
      data:
        id: 1..1000000
      actions:
        read:
          weight: 3
          steps:
            - get: /items/{{id}}
        write:
          steps:
            - post: /items
              with: { text: "{{words 3}}" }
  YAML

  def test_the_same_seed_gives_the_same_requests_to_every_variant_and_run
    app = rack_app('note ENV["NAME"], request.path, request.params["text"]; "ok"', config: SEEDED)
    compare(app, "--vary", "env.NAME=a,b", "--seed", "7", "--warmup", "20")
    bench(app, "--set", "env.NAME=again", "--seed", "7", "--warmup", "20")
    bench(app, "--set", "env.NAME=other", "--seed", "8", "--warmup", "20")
    seen = journal.group_by(&:first).transform_values { |lines| lines.map { |line| line.drop(1) } }

    assert_equal seen["a"], seen["b"]
    assert_equal seen["a"].first(21), seen["again"].first(21)
    refute_equal seen["a"].first(21), seen["other"].first(21)
  end

  def test_users_work_at_once_each_with_a_lasting_cookie_jar
    app = rack_app(<<~RUBY, boot: "active = Queue.new")
      user = request.cookies["user"] || rand(1 << 60)
      active << user
      sleep 0.05
      note user, active.size
      active.pop
      [200, {"set-cookie" => "user=\#{user}"}, ["ok"]]
    RUBY
    run = compare(app, "--vary", "threads=1,4", "--users", "4")

    assert_equal ["throughput_rps"], run.primary.map { _1["metric"] }
    assert_equal [1, 4], run.variants("observed", "threads")
    assert_equal 8, journal.map(&:first).uniq.size
    assert_includes 2..4, journal.map { |_, active| active.to_i }.max
  end

  def test_a_rate_above_capacity_counts_the_queue_and_warns
    run = bench(rack_app('sleep 0.03; "ok"'), "--rate", "50", "--set", "threads=1", "--warmup", "0")

    assert_includes run.warnings.keys, "rate_not_sustained"
    assert_operator run.variants("metrics", "mean_ms").first, :>, 90
  end

  def test_slow_clients_share_the_turns_of_a_rate_and_are_not_timed
    app = rack_app('note ENV["NAME"]; "ok"')
    run = compare(app, "--vary", "env.NAME=a,b", "--rate", "5", "--slow-clients", "3", "--warmup", "0")

    assert_operator run.variants("requests").max, :<=, 10
    assert_operator journal.tally.values.min, :>, 10
    assert_equal 3, JSON.parse(File.read("#{run.json["run"]}/run.json")).dig("plan", "settings", "slow_clients")
    assert_includes compare(app, "--vary", "env.NAME=a,b", "--slow-clients", "3", status: 2).err, "--rate"
  end

  def test_the_budget_ends_an_undecided_run
    run = compare(rack_app, "--vary", "env.A=1,2", "--budget", "0.1s")

    assert_equal 1, run.json["rounds"]
    assert_equal ["undecided", nil, nil], run.primary.first.values_at("outcome", "low", "high")
  end

  def test_a_run_stops_by_itself_once_it_is_decided
    app = rack_app('Array.new(ENV["OBJECTS"].to_i) { Object.new }; "ok"')
    run = compare(app, "--vary", "env.OBJECTS=20000,2000", "--metric", "allocations", "--budget", "9m", "--round-time", "0.05s")

    assert_includes 2..20, run.json["rounds"]
    assert_equal %w[allocations better], run.primary.first.values_at("metric", "outcome")
  end

  def test_requests_rotate_over_the_workers
    run = bench(rack_app('note Process.pid; "ok"'), "--set", "workers=3", "--warmup", "30")
    counts = journal.tally.values

    assert_equal [3], run.variants("observed", "workers")
    assert_equal 3, counts.size
    assert_operator counts.min, :>=, counts.max * 0.8
  end

  def test_work_after_the_response_counts_as_cpu
    app = rack_app('env["rack.after_reply"] << -> { burn ENV["TAIL"].to_f }; "ok"')
    run = compare(app, "--vary", "env.TAIL=0,0.03")
    plain, tailed = run.variants("metrics", "cpu_ms")

    assert_operator plain, :<, 15
    assert_operator tailed, :>=, 29
    assert_includes run.warnings.keys, "tail_differs"
  end

  def test_work_that_starts_after_a_pause_counts_as_cpu
    app = rack_app('Thread.new { sleep 0.003; burn ENV["TAIL"].to_f }; "ok"')
    run = compare(app, "--vary", "env.TAIL=0,0.02", "--warmup", "40", "--round-time", "0.4s")
    plain, tailed = run.variants("metrics", "cpu_ms")

    assert_operator plain, :<, 10
    assert_operator tailed, :>=, 15
  end

  def test_differing_responses_are_named_and_tokens_are_no_difference
    app = rack_app('(request.path == "/differs") ? ENV["WORD"] : "token " + Random.bytes(16).unpack1("H*")', config: <<~YAML)
      scenario:
        actions:
          one: { steps: [get: /differs] }
          other: { steps: [get: /alike] }
    YAML
    message = compare(app, "--vary", "env.WORD=full,none", "--round-time", "0.5s").warnings.fetch("responses_differ")

    assert_includes message, "/differs"
    refute_includes message, "/alike"
  end
end
