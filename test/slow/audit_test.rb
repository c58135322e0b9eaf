# frozen_string_literal: true

require "support/audits"
require "support/generated_apps"
require "support/stores"

class AuditForumTest < EndToEnd
  include Audits

  FORUM = File.join(ROOT, "examples/forum")
  CODES = {
    "wide_column" => "unused_columns", "unused_preload" => "unused_columns", "dynamic_finder" => "repeated_query",
    "partial_loop" => "repeated_render", "uncached_partial" => "repeated_render"
  }.freeze

  def test_it_finds_each_pitfall_at_its_line
    run = audit(FORUM, "--config", "#{FORUM}/pitfalls.yml", "--set", "env.RAILS_LOG_LEVEL=debug")
    level = File.readlines("#{FORUM}/config/environments/production.rb").index { |line| line.include?("log_level") } + 1
    marked = marks(FORUM).map { |name, *place| [CODES.fetch(name, name), *place] }

    assert_equal [*marked, ["settings", "config/environments/production.rb", level]].sort, places(run).sort
    assert_equal Paceline::Audit::Silences::CODES, places(run).map(&:first).uniq.sort
  end

  def test_it_finds_nothing_in_the_usual_scenario_or_in_the_remedies
    usual, pitfalls = %w[paceline pitfalls].map { |name| YAML.load_file("#{FORUM}/#{name}.yml") }
    usual["scenario"]["actions"].merge!(pitfalls["scenario"]["actions"])
    usual["scenario"]["data"]["account"] = "#{FORUM}/accounts.csv"
    config = write("paceline.yml", YAML.dump(usual.merge(pitfalls.slice("setup"))))
    run = audit(FORUM, "--config", config, "--set", "env.FORUM_PITFALLS=none", "--set", "proxy=nginx")

    assert_empty places(run), messages(run)
    refute_includes run.warnings.keys, "audit_incomplete"
  end
end

class AuditStoresTest < EndToEnd
  include Audits
  include StoreServers

  def test_on_postgresql = assert_finds_on(postgresql, "postgresql")

  def test_on_mysql = assert_finds_on(mariadb, "mysql2")

  def test_on_rails_6_1_as_debian_has_it
    app = library_on("~> 6.1.0")
    execute!("bundle", "install", "--local", env: {"GEM_PATH" => nil}, chdir: app)
    run = audit(app, env: {"GEM_PATH" => nil})

    assert_match(/\A6\.1\./, run.json.dig("observed", "rails"))
    assert_finds_the_librarys_pitfalls(run)
  end

  def test_without_a_copy_it_explains_nothing_and_says_so
    config = write("paceline.yml", "setup: ruby db/fill.rb\ncopies: read_only\n")
    run = audit(LIBRARY, "--config", config, "--path", "/by_code", "--path", "/authors")

    assert_equal %w[n_plus_one], places(run).map(&:first) - ["settings"]
    assert_match(/no copy to run EXPLAIN on/, run.warnings.fetch("audit_incomplete"))
  end

  private

  def assert_finds_on(server, adapter)
    run = audit(LIBRARY, "--set", "database=#{server.url}")

    assert_equal adapter, run.json.dig("observed", "database")
    assert_finds_the_librarys_pitfalls(run)
  end
end

class AuditNewestRailsTest < EndToEnd
  include Audits
  include GeneratedApps

  def test_on_the_newest_rails_where_a_missing_jit_is_a_finding_too
    app = library_on(RAILS)
    bundle(app, "install")
    run = audit(app, "--set", "jit=off")
    jit = run.json.fetch("findings").find { |finding| finding["message"].start_with?("No JIT") }

    assert_match(/\A8\.1\./, run.json.dig("observed", "rails"))
    assert_equal ["settings", nil], jit.values_at("code", "cost_ms")
    assert_finds_the_librarys_pitfalls(run)
  end
end
