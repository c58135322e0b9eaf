# frozen_string_literal: true

require "support/rails_apps"

class GateCommandsTest < EndToEnd
  include RailsApps

  def test_ab_exits_with_the_gates_verdict
    ab = ->(cost, *flags, **options) { paceline("ab", "echo 100", "echo #{cost}", "--extract", "(\\d+)", "--round-time", "1ms", *flags, **options) }

    assert_match(/The gate fails/, ab.call(104, "--fail-if-slower", "3%", status: 1).err)
    assert_match(/The gate passes/, ab.call(104, "--fail-if-slower", "3%", "--higher-is-better").out)
    assert_match(/gate_undecided/, ab.call(104, "--fail-if-slower", "3%", "--rounds", "2").out)
    assert_match(/fails under --strict/, ab.call(100, "--fail-if-slower", "3%", "--rounds", "2", "--strict", status: 1).err)
  end

  def test_a_resumed_gate_keeps_its_limits
    config = write("limits.yml", "budgets: {memory: 20%}\n")
    app = rack_app(boot: 'BALLAST = "x" * (ENV["MB"].to_i << 20)')
    compare(app, "--vary", "env.MB=0,1", "--config", config, "--gate", "--out", "run")
    write("limits.yml", "budgets: {memory: 90%}\n")

    assert_equal [0.2], paceline("resume", "run", "--rounds", "2", "--format", "json").json.dig("gate", "checks").map { _1["share"] }
  end

  def test_startup_is_held_to_its_budgets
    app = rack_app(boot: 'BALLAST = "x" * (ENV["MB"].to_i << 20)', config: "budgets: {memory: 20%, time: 1%}\n")
    run = paceline("startup", app, "--vary", "env.MB=0,80", "--gate", "--format", "json", status: 1)

    assert_equal [%w[memory_mb exceeded]], run.json.dig("gate", "checks").map { _1.values_at("metric", "outcome") }
    assert_match(/does not measure mean time/, run.warnings["budget_unchecked"])
    assert_match(/needs something to compare/, paceline("startup", app, "--gate", status: 2).err)
  end

  def test_queries_and_allocations_are_counted_by_endpoint
    app = rails_app(<<~YAML)
      budgets:
        queries: 5
        endpoints:
          /same: {queries: 0%, allocations: 20%}
          /more: {queries: 0%, allocations: 20%}
    YAML
    write("app/config.ru", <<~RUBY)
      require_relative "config/environment"
      run(lambda do |env|
        count = (env["PATH_INFO"] == "/more") ? ENV["QUERIES"].to_i : 1
        count.times { Note.count && Array.new(5000) { Object.new } }
        [200, {}, ["ok"]]
      end)
    RUBY
    run = compare(app, "--vary", "env.QUERIES=2,3", "--path", "/same", "--path", "/more", "--gate", status: 1)
    checks = run.json.dig("gate", "checks").group_by { _1["metric"] }

    assert_equal [[nil, 1.5, 2, "within"], ["GET /same", 1, 1, "within"], ["GET /more", 2, 3, "exceeded"]],
      checks["queries"].map { _1.values_at("endpoint", "baseline", "value", "outcome") }
    assert_equal %w[within exceeded], checks["allocations"].map { _1["outcome"] }
  end
end
