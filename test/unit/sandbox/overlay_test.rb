# frozen_string_literal: true

require "test_helper"

class OverlayTest < Minitest::Test
  Sandbox = Paceline::Sandbox

  def setup
    @cache = ENV["XDG_CACHE_HOME"]
    ENV["XDG_CACHE_HOME"] = "#{tmp}/cache"
  end

  def teardown
    ENV["XDG_CACHE_HOME"] = @cache
    super
  end

  def test_bundler_reads_the_apps_settings_as_they_were_written
    flags = "--with-cflags='#{Array.new(20) { "-DOPTION_#{_1}=0" }.join(" ")}'"
    write("app/.bundle/config", <<~YAML.chomp)
      ---
      # A comment
      BUNDLE_PATH: "vendor/bundle"
      BUNDLE_FROZEN: "true"
      BUNDLE_BUILD__SQLITE3: "#{flags}"
    YAML
    settings = overlay_settings

    assert_equal [flags, false], [settings["build.sqlite3"], settings["frozen"]]
    assert_nil settings.locations("path")[:local]
  end

  private

  def overlay_settings
    box = Sandbox::Box.new("#{tmp}/box", "#{tmp}/app").tap { _1.fill([]) }
    launch = Sandbox::Launch.new("#{tmp}/app", Sandbox::Launch.user_env)
    overlay = Sandbox::Overlay.new(launch, "Gemfile", [], {"own_path" => [], "bundle_path" => []}, {})
    overlay.install(box) { true }
    Bundler::Settings.new(Pathname(overlay.env(box).fetch("BUNDLE_APP_CONFIG")))
  end
end
