# frozen_string_literal: true

require "support/end_to_end"

class BootingTest < EndToEnd
  def test_an_app_without_a_gemfile_runs_in_production_mode_and_outside_our_bundle
    check(rack_app('note ENV["RACK_ENV"], env["REMOTE_ADDR"], ENV.key?("BUNDLE_GEMFILE"), defined?(Thor).inspect; "ok"'))

    assert_equal [%w[production 127.0.0.1 false nil]], journal
  end

  def test_a_gemfile_without_puma_gets_it_in_a_path_with_spaces
    app = rack_app('note(*Gem.loaded_specs.keys); "ok"', name: "my café/the app")
    write("#{app}/Gemfile", %(source "https://rubygems.org"\ngem "rack"\ngem "rake"\n))
    share_gems(app)
    execute!("bundle", "lock", "--local", chdir: app)
    run = assert_unchanged(app) { bench(app, "--out", "my runs/first", env: {"GEM_PATH" => nil}) }

    assert_equal ["puma"], run.variants("observed", "server")
    assert_empty %w[puma rack rake] - journal.first
    refute_includes journal.first, "thor"
  end

  def test_a_path_with_accents_works_in_the_c_locale
    assert_equal [0], bench(rack_app(name: "café"), env: {"LC_ALL" => "C"}).variants("errors")
  end

  def test_gems_that_are_not_installed_get_a_remedy
    app = rack_app
    write("#{app}/Gemfile", %(source "https://rubygems.org"\ngem "rack", "= 0.1.0"\n))
    share_gems(app)

    assert_match(/rack \(= 0.1.0\).*Run `bundle install`/m, check(app, status: 3).err)
  end

  def test_the_apps_own_binds_and_files_are_replaced
    app = rack_app
    write("app/config/puma.rb", <<~RUBY)
      bind "unix://#{tmp}/app/puma.sock"
      pidfile "#{tmp}/app/puma.pid"
      activate_control_app "unix://#{tmp}/missing/control.sock"
      stdout_redirect "#{tmp}/app/out.log", "#{tmp}/app/err.log"
    RUBY

    assert_unchanged(app) { check(app) }
  end
end
