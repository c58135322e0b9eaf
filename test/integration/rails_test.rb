# frozen_string_literal: true

require "support/rails_apps"

class RailsTest < EndToEnd
  include RailsApps

  def test_a_guarded_app_runs_on_a_copy_of_its_development_data
    app = rails_app(FORM + WRITE, name: "my notes")
    fill_database("#{app}/storage/development.sqlite3", "development")
    env = {"SWITCHES" => "force_ssl host_name master_key", "POOL" => "2"}
    run = assert_unchanged(app, outside) { bench(app, "--set", "threads=4", "--out", "run", env: env) }

    assert_path_exists "#{app}/storage/development.sqlite3-wal"
    assert_empty %w[development_data pool_raised] - run.warnings.keys
    assert_equal [["notes.invalid", true, 4]], visits.map { _1.values_at("host", "ssl", "pool") }.uniq
    assert_equal %w[development added], visits.last["notes"].uniq
    refute_stored "#{tmp}/run", "sesame"
  end

  def test_sign_in_as_needs_no_password_and_knows_no_rate_limit
    app = rails_app(AS + WRITE)
    fill_database("#{outside}/production.sqlite3", "production")
    env = {"SWITCHES" => "force_ssl assume_ssl host_pattern"}
    # In Rails 7.2, a thread that waits for SQLite's lock keeps the thread that has it from going on.
    run = assert_unchanged(app, outside) { bench(app, "--users", "4", "--set", "workers=2", "--set", "threads=1", env: env) }

    assert_equal [0], run.variants("errors")
    assert_equal [%w[ann production]], visits.map { |visit| [visit["user"], visit["notes"].first] }.uniq
    refute_includes run.warnings.keys, "development_data"
  end

  def test_ruby_makes_the_session_cookies_and_tokens_of_a_home_made_sign_in
    app = rails_app(<<~YAML + WRITE)
      scenario:
        sign_in:
          as: User.first
          session: { user_id: user.id }
          cookies: { plain: user.id }
          signed_cookies: { who: user.id }
          encrypted_cookies: { who_else: user.id }
          tokens: { pass: '["made-for", user.id, "in-the-app"].join("-")' }
          steps: [get: "/notes?from={{pass}}"]
        headers: { Authorization: "Bearer {{pass}}" }
    YAML
    fill_database("#{outside}/production.sqlite3", "production")
    run = bench(app, "--out", "run", env: {"SWITCHES" => "home_made"})

    assert_equal [[0], %w[ann]], [run.variants("errors"), visits.map { _1["user"] }.uniq]
    refute_stored "#{tmp}/run", "made-for-1"
  end

  def test_the_sign_in_rate_limit_is_explained
    app = rails_app(FORM + WRITE)
    fill_database("#{outside}/production.sqlite3", "production")

    assert_match(/rate limit turned away user 4.*--users 3.*sign_in: \{ as:/, bench(app, "--users", "4", status: 3).err)
  end

  def test_an_empty_database_gets_the_schema_and_a_bounce_to_sign_in_is_a_failure
    run = check(rails_app("setup: bin/rails db:seed"), "--path", "/notes", status: 3)

    assert_match(%r{FAILED GET /session/new -> 200.*sent the user to its sign-in page}m, run.out)
    assert_empty Dir.children(outside)
  end
end
