# frozen_string_literal: true

require "support/end_to_end"
require "support/repositories"
require "support/services"
require "support/stores"
require "yaml"

# Runs the steps of examples/ci, as they are written, on a fresh clone of the forum.
class CiExamplesTest < EndToEnd
  include Repositories
  include StoreServers

  # It has no `setup:`, so the page exists only if the example's own steps make data.
  CONFIG = <<~YAML
    rounds: 1
    round_time: 0.2s
    warmup: 2
    scenario: { actions: { read: { steps: [get: /topics/1] } } }
  YAML

  def setup = (@services = Services.new)

  def teardown = @services.stop

  def test_the_github_workflow
    clone_forum
    steps = example("github.yml").dig("jobs", "gate", "steps")
    steps.each do |step|
      run_step(step, {"vars.PACELINE_URL" => url}) if step["run"]
      run_action(step) if step["uses"]&.start_with?("./")
    end

    assert_equal 1, @services.comments.size
    assert_match(/Paceline: (passed|undecided)/, @services.comments.first["body"])
    assert_path_exists File.join(File.read("#{tmp}/outputs")[/^reports=(.*)/, 1], "report.html")
  end

  def test_the_gitlab_gate
    clone_forum
    merge_request = {"CI_MERGE_REQUEST_IID" => "7", "CI_MERGE_REQUEST_DIFF_BASE_SHA" => base}
    run_job("performance", merge_request)

    assert_match(/Paceline: (passed|undecided)/, @services.comments.first["body"])
    assert_path_exists "#{clone}/paceline-reports/junit.xml"
  end

  # A history boots the app many times, so this app is a tiny one.
  def test_the_gitlab_history_of_a_young_repository
    rack_app(name: "origin", config: "round_time: 0.05s\nwarmup: 2")
    File.chmod(0o755, write("origin/bin/rails", "#!/bin/sh\n"))
    write("origin/Gemfile", "gem 'puma'\ngem 'rack'\n")
    execute!("bundle", "lock", "--local", chdir: origin)
    clone_origin
    run_job("performance history", {"CI_COMMIT_BRANCH" => "main"})

    refute_empty Dir.glob("#{clone}/.paceline/history/*")
  end

  def test_what_the_examples_start_installs_its_gems_on_a_bare_ruby_4
    ruby = File.join(ENV.fetch("PACELINE_RUBIES", "/opt/rubies"), "4.0/bin")
    env = {"PATH" => "#{ruby}:#{ENV["PATH"]}", "GEM_PATH" => nil, "GEM_HOME" => nil}

    assert_includes execute!("#{ROOT}/bin/standalone", "--version", env:), Paceline::VERSION
  end

  def test_a_job_without_data_says_so
    databases = {production: {adapter: "sqlite3", database: "db/live.sqlite3"}}
    files = {"db/schema.rb" => "ActiveRecord::Schema[7.2].define(version: 0) { create_table(:notes) }"}
    code = 'ActiveRecord::Base.connection.select_values("SELECT id FROM notes").fetch(0)'
    app = multi_db_app(code, databases:, files:)
    commit(app, "base")
    write("app/CHANGES", "A change.")
    commit(app, "head")
    run = paceline("ci", app, *short(%w[--base base]), status: 3)

    assert_match(/A fresh checkout has no data.*db:prepare/m, run.err)
    refute_includes run.err, "If the head adds that page"
  end

  private

  def clone_forum
    copy("#{ROOT}/examples/forum", origin)
    write("origin/paceline.yml", CONFIG)
    clone_origin
  end

  def clone_origin
    commit(copy(ROOT, "#{tmp}/paceline"), "release")
    commit(origin, "base")
    write("origin/CHANGES", "A change.")
    commit(origin, "head")
    git(tmp, "clone", "--quiet", "--depth", "2", "file://#{origin}", clone)
  end

  def origin = "#{tmp}/origin"

  def clone = "#{tmp}/clone"

  def url = "file://#{tmp}/paceline"

  def base = git(clone, "rev-parse", "HEAD~").chomp

  def example(name) = YAML.load_file("#{ROOT}/examples/ci/#{name}")

  # Copies the files that git does not ignore. The gems are found through GEM_PATH.
  def copy(source, target)
    listed = git(source, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    files = listed.grep_v(%r{\A(\.bundle|test)/}).select { File.file?("#{source}/#{_1}") }
    execute!("cp", "--parents", *files, FileUtils.mkdir_p(target).first, chdir: source)
    target
  end

  # `bundle install` may install another Bundler, which must not replace the system's.
  def shell(script, env)
    execute!("bash", "-eo", "pipefail", "-c", script, env: env.merge("GEM_HOME" => "#{tmp}/gems"), chdir: clone)
  end

  def expand(text, context) = text.to_s.gsub(/\$\{\{ (\S+) \}\}/) { context.fetch($1) }

  def run_step(step, context, runner = {})
    shell(step["run"], runner.merge(step["env"].to_h.transform_values { expand(_1, context) }))
  end

  def run_action(step)
    folder = File.expand_path(step["uses"], clone)
    action = YAML.load_file("#{folder}/action.yml")
    given = action["inputs"].transform_values { _1["default"] }.merge(step["with"])
    context = {"github.token" => Services::TOKEN, "secrets.PACELINE_WEBHOOK_URL" => ""}
    inputs = given.to_h { |name, text| ["inputs.#{name}", expand(text, context)] }
    runner = github.merge("GITHUB_ACTION_PATH" => folder)
    action.dig("runs", "steps").each { run_step(_1, inputs, runner) }
  end

  def github
    event = {"pull_request" => {"number" => 7, "base" => {"sha" => base}}}
    {
      "GITHUB_ACTIONS" => "true", "GITHUB_API_URL" => @services.url, "GITHUB_REPOSITORY" => "o/r",
      "GITHUB_EVENT_PATH" => write("event.json", event.to_json), "GITHUB_BASE_REF" => "base",
      "GITHUB_OUTPUT" => "#{tmp}/outputs", "RUNNER_TEMP" => tmp
    }
  end

  def run_job(name, variables)
    jobs = example("gitlab.yml")
    job = jobs.fetch(jobs.dig(name, "extends")).merge(jobs[name])
    gitlab = {
      "GITLAB_CI" => "true", "GITLAB_TOKEN" => Services::TOKEN, "CI_API_V4_URL" => @services.url,
      "CI_MERGE_REQUEST_PROJECT_ID" => "5", "PACELINE_URL" => url
    }
    shell([*job["before_script"], *job["script"]].join("\n"), gitlab.merge(variables))
    job.dig("artifacts", "paths").each { assert_path_exists "#{clone}/#{_1}" }
  end
end
