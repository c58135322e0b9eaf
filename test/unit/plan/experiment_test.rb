# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class PlanExperimentTest < Minitest::Test
  include Plans

  def test_the_defaults
    found = plan.to_h

    assert_equal({"users" => 1, "budget" => 900.0, "margin" => 0.02, "confidence" => 0.95, "metric" => "mean_ms",
                  "timeout" => 30.0, "allow_errors" => 0.0}, found["settings"].compact.except("seed"))
    assert_equal %w[production fresh], found["app"].values_at("rails_env", "copies")
    assert_equal "GET /", found["scenario"]["endpoints"].first
  end

  def test_a_startup_plan_has_the_fixed_settings_of_stored_runs
    settings = Paceline::Plan::Startup.new(tmp, {}).to_h.fetch("settings")

    assert_equal [0, 0.001], settings.values_at("warmup", "round_time")
  end

  def test_a_plan_without_an_app_refuses_to_give_one
    command = Paceline::Plan::Commands.new(["true"], {})
    site = Paceline::Plan::SiteExperiment.new("http://127.0.0.1:3000", {})

    assert_equal [true, false, false], [plan, command, site].map(&:app?)
    assert_raises(ArgumentError) { command.app }
    assert_raises(ArgumentError) { command.scenario }
    assert_raises(ArgumentError) { site.app }
  end

  def test_every_key_of_the_app
    app = plan(<<~YAML).app.to_h
      rails_env: staging
      build: yarn build
      database: development
      copies: Read-Only
      setup: bin/rails runner db/data.rb
      allow_hosts: [Postgres]
      host: shop.test:3000
      leave_out: ./uploads/
    YAML
    expected = {
      "dir" => tmp, "rails_env" => "staging", "build" => "yarn build", "database" => "development", "copies" => "read_only",
      "setup" => "bin/rails runner db/data.rb", "allow_hosts" => ["postgres"], "host" => "shop.test:3000", "leave_out" => ["uploads"]
    }

    assert_equal expected, app.slice(*expected.keys)
  end

  def test_every_setting
    settings = plan(<<~YAML).settings.to_h
      rate: 2.5
      rounds: 7
      budget: 1h30m
      Round-Time: 500ms
      warmup: 1_000
      margin: 0.5%
      confidence: 0.99
      seed: 42
      metric: P95_ms
      timeout: 2
      allow_errors: 1%
    YAML

    assert_equal({"rate" => 2.5, "rounds" => 7, "budget" => 5400.0, "round_time" => 0.5, "warmup" => 1000, "margin" => 0.005,
                  "confidence" => 0.99, "seed" => 42, "metric" => "p95_ms", "timeout" => 2.0, "allow_errors" => 0.01}, settings.compact)
  end

  def test_several_users_are_judged_by_throughput
    assert_equal "throughput_rps", plan("users: 4").settings.metric
  end

  def test_flags_win_over_the_file
    settings = plan("seed: 1\nwarmup: 9\nrate: 5\nrounds: 3\nmargin: 5%", seed: "2", warmup: "auto", users: "3",
      budget: "1m").settings

    assert_equal [2, nil, 3, nil, nil, 0.05], %i[seed warmup users rate rounds margin].map { |name| settings.send(name) }
  end

  def test_a_named_config_takes_the_place_of_the_apps
    found = plan("seed: 1", config: write("perf/other.yml", "seed: 2"))

    assert_equal [2, "#{tmp}/perf"], [found.settings.seed, found.app.config_dir]
  end

  def test_a_mistake_names_the_file_the_line_and_the_nearest_key
    assert_refused("#{tmp}/paceline.yml:3:", "Did you mean `scenario`?") { plan("seed: 1\n\nsenario:\n") }
    assert_refused("paceline.yml:2:", "Did you mean `reuse`?") { plan("seed: 1\ncopies: resue") }
    assert_refused("paceline.yml:1:", "Did you mean `mean_ms`?") { plan("metric: mean_s") }
    assert_refused("paceline.yml:1:", "whole number") { plan("users: 0") }
    assert_refused("paceline.yml:1:", "does not fit") { plan("rails_env: a b") }
  end

  def test_bad_flags_are_named
    assert_refused("--round-time: `soon`") { plan(round_time: "soon") }
    assert_refused("not both") { plan(users: "2", rate: "5") }
    assert_refused("Cannot read #{tmp}/none.yml") { plan(config: "#{tmp}/none.yml") }
    assert_refused("no folder") { Paceline::Plan::Experiment.new("#{tmp}/none", {}) }
  end
end
