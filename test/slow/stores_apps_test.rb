# frozen_string_literal: true

require "support/stores"

class StoresAppsTest < EndToEnd
  include StoreServers

  FORUM = File.join(ROOT, "examples/forum")
  REDMINE = "/usr/share/redmine"

  # Enough requests to take in writes of several kinds.
  def test_the_forum_serves_its_scenario_on_every_engine_and_driver
    servers = [postgresql, mariadb]
    before = servers.map(&:databases)
    knob = "database=sqlite3,#{postgresql.url},#{mariadb.url},#{mariadb.url(scheme: "trilogy")}"
    run = assert_unchanged(FORUM) { compare(FORUM, "--vary", knob, "--warmup", "60", "--seed", "1", "--out", "run") }

    assert_equal %w[sqlite3 postgresql mysql2 trilogy], run.variants("observed", "database")
    assert_equal [0, 0, 0, 0], run.variants("errors")
    assert_equal before, servers.map(&:databases)
    assert_equal(4, Dir.glob("#{tmp}/run/**/*.log").count { |log| File.read(log).match?(/Started POST "\/(topics|drafts)/) })
    refute_stored "#{tmp}/run", "s3cret"
  end

  # Its Gemfile loads Thin if it can find it, so it gets a cache that the tests of servers do not fill.
  def test_redmine_writes_to_postgresql_and_the_original_stays_the_same
    app = redmine_on_postgresql
    env = {"GEM_PATH" => nil, "XDG_CACHE_HOME" => "#{CACHE}/redmine"}
    run = assert_only_read(postgresql, "redmine") { check(app, "--config", "#{ROOT}/examples/redmine/paceline.yml", env:) }

    assert_match(%r{ok +POST /issues.json -> 201.*Every action works}m, run.out)
  end

  private

  # A copy of Debian's Redmine, installed as its manual says. Its Gemfile reads the adapter from the system's instance.
  def redmine_on_postgresql
    app = File.join(tmp, "redmine")
    Paceline::Sandbox::Mirror.new(Paceline::Sandbox::Listing.new(REDMINE, leave_out: %w[instances config/database.yml]), app).sync
    postgresql.create("redmine")
    databases = YAML.dump("production" => postgresql.config.merge("database" => "redmine"))
    %w[config instances/default/config].each { |folder| write("#{app}/#{folder}/database.yml", databases) }
    write("#{app}/Gemfile.local", 'gem "pg"')
    env = {"GEM_PATH" => nil, "RAILS_ENV" => "production", "SECRET_KEY_BASE" => "sample", "REDMINE_LANG" => "en"}
    execute!("bundle", "install", "--local", env:, chdir: app)
    execute!("bin/rake", "db:migrate", "redmine:load_default_data", env:, chdir: app)
    app
  end
end
