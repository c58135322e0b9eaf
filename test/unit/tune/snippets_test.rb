# frozen_string_literal: true

require "test_helper"
require "open3"
require "yaml"

class TuneSnippetsTest < Minitest::Test
  KNOBS = {"workers" => "2", "preload" => "on", "warmup" => "on", "allocator" => "jemalloc"}.freeze
  VARIABLES = {"RUBYOPT" => "--yjit -I'a b' $HOME `id`", "WEB_CONCURRENCY" => "2"}.freeze

  def test_a_shell_and_kamal_read_back_the_very_values
    script = "#{snippets["shell"]}\nprintf '%s|' \"$RUBYOPT\" \"$WEB_CONCURRENCY\" \"${GONE-unset}\""

    assert_equal "#{VARIABLES.values.join("|")}|unset|", Open3.capture2({"GONE" => "1"}, "/bin/sh", "-c", script).first
    assert_equal VARIABLES, YAML.safe_load(snippets["Kamal"]).dig("env", "clear")
  end

  def test_the_dockerfile_installs_the_allocator_and_expands_nothing
    assert_match(/\ARUN .* libjemalloc2\n.*\\\$HOME/, snippets["Dockerfile"])
  end

  def test_only_puma_gets_a_puma_config
    assert_equal "workers 2\npreload_app!\nbefore_fork { Process.warmup }", snippets["config/puma.rb"]
    assert_equal ["unicorn's config"], snippets("unicorn").keys.grep(/config/)
  end

  def test_job_workers_get_their_own_config_and_no_variable_of_a_web_server
    knobs = {"workers" => "2", "threads" => "6"}
    found = Paceline::Tune::Snippets.new(knobs, {"WEB_CONCURRENCY" => "2", "RAILS_MAX_THREADS" => "6"}, "solid_queue").to_h

    assert_equal({"config/queue.yml, in `workers:`" => "processes: 2\nthreads: 6", "config/database.yml" => "pool: 8 # or more"}, found)
  end

  private

  def snippets(server = "puma") = Paceline::Tune::Snippets.new(KNOBS, VARIABLES.merge("GONE" => nil), server).to_h
end
