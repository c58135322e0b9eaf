# frozen_string_literal: true

require "support/end_to_end"
require "support/commit_lines"
require "support/services"
require "nokogiri"
require "shellwords"
require "yaml"

class CiTest < EndToEnd
  include CommitLines

  ACTIONLINT = File.join(ENV.fetch("PACELINE_ACTIONLINT", "/opt/actionlint"), "bin/actionlint")

  def setup = (@services = Services.new)

  def teardown = @services.stop

  def test_a_regression_fails_the_job_and_is_told_everywhere
    pull_request(100, 110)
    run = assert_unchanged(repo) { ci(*MEASURE, "--build", "sh build", "--no-explain", status: 1) }

    assert_equal "failed", run.json.dig("gate", "outcome")
    [summary, report("summary.md"), report("report.html"), @services.comments.first["body"], @services.messages.first].each do |text|
      assert_match(/The gate fails: in head, value is \+(9|10)\.\d%/, text)
    end
    assert_equal %w[2 1 0], junit.values_at("tests", "failures", "errors")
  end

  def test_uncommitted_changes_are_built_in_a_copy
    pull_request(100, 100)
    write("repo/cost", "110\n")
    write("repo/new_build", "touch built\n")
    before = git(repo, "status", "--porcelain")
    run = ci(*MEASURE, "--build", "grep -q 100 cost || sh new_build", "--no-explain", status: 1)

    assert_in_delta 0.1, run.json.dig("gate", "checks", 0, "change"), 0.01
    assert_equal before, git(repo, "status", "--porcelain")
  end

  def test_a_pass_names_the_budgets_that_a_command_did_not_read
    write("repo/paceline.yml", "budgets: {memory: 1MB}\n")
    pull_request(100, 100)
    run = ci(*MEASURE, "--notify", "always")

    assert_match(/give --config paceline.yml/, run.warnings["budget_unchecked"])
    assert_match(/The gate passes.* Not checked: the budgets in paceline.yml/, @services.messages.first)
  end

  def test_a_failed_notification_is_a_warning_and_keeps_the_verdict
    pull_request(100, 101)
    run = ci(*MEASURE, "--notify", "always", env: {"GITHUB_TOKEN" => Services::READ_ONLY})

    assert_equal ["passed", 1], [run.json.dig("gate", "outcome"), @services.messages.size]
    [run.warnings["not_notified"], run.err, summary].each { |text| assert_match(/comment was not written.*from a fork/, text) }
  end

  def test_no_merge_base_replaces_an_earlier_pass
    pull_request(100, 100)
    ci(*MEASURE)
    assert_empty @services.messages
    run = ci(*MEASURE, "--base", "gone", status: 2)

    assert_equal 1, @services.comments.size
    [run.err, summary, @services.comments.first["body"], @services.messages.first].each { |text| assert_match(/no merge base/, text) }
    assert_equal "1", junit["errors"]
    refute_path_exists File.join(tmp, "reports/report.html")
  end

  def test_a_regression_of_an_app_is_explained
    [0.002, 0.03].each_with_index do |seconds, index|
      rack_app("burn(#{seconds})", name: "repo")
      commit(repo, "c#{index}")
    end
    run = ci("--base", "c0", "--metric", "cpu_ms", "--round-time", "0.2s", "--warmup", "5", "--explain-rounds", "5", status: 1)

    assert_equal ["head"], run.json.dig("explanation", "variants").map { _1["variant"] }
  end

  def test_a_page_that_only_the_head_has_is_no_pass_and_no_secret_is_stored
    logs = 'warn ENV["PACELINE_WEBHOOK_URL"], ENV["GITHUB_TOKEN"]'
    rack_app('[404, {}, ["no"]]', boot: logs, name: "repo")
    commit(repo, "old")
    rack_app(boot: logs, name: "repo")
    commit(repo, "new")
    run = ci("--base", "old", *SHORT.to_a.flatten, status: 3)

    assert_match(/request.* to base failed.*404.*base fails the head's scenario/m, run.err)
    assert_equal ["void", "1"], [run.json.dig("gate", "outcome"), junit["errors"]]
    refute_stored run.json["run"], "hooksecret123", Services::TOKEN
  end

  def test_the_head_is_blamed_for_its_failure_in_a_folder_called_knowledge_base
    commits(100, "crash")
    folder = File.join(tmp, "knowledge-base")
    File.rename(repo, folder)
    run = paceline("ci", folder, "--command", "sh bench knowledge-base", "--base", "c0", status: 3)

    assert_includes run.err, "The head fails"
    refute_includes run.err, "The base fails"
  end

  def test_the_side_that_fails_is_blamed_whatever_the_names
    {%w[100 broken] => /The head fails/, %w[100 crash] => /The head fails/, %w[broken 100] => /The base fails/}.each do |costs, blame|
      commits(*costs)
      run = ci("--command", "sh bench base", "--build", "sh build knowledge-base", "--base", "HEAD~", status: 3)

      assert_equal [true], run.err.lines.grep(/nothing can be compared/).map { _1.match?(blame) }
    end
  end

  def test_the_action_and_its_example_pass_actionlint
    write("user/.git/paceline/action.yml", File.read(File.join(ROOT, "action.yml")))
    workflow = write("user/.github/workflows/paceline.yml", File.read(File.join(ROOT, "examples/ci/github.yml")))
    git(File.join(tmp, "user"), "init", "--quiet")
    execute!(ACTIONLINT, chdir: File.join(tmp, "user"))
    File.write(workflow, File.read(workflow).sub("webhook:", "web-hook:"))

    assert_match(/input "web-hook" is not defined/, execute(ACTIONLINT, chdir: File.join(tmp, "user")).tap(&:status).out)
  end

  def test_the_actions_step_runs_the_gate_with_its_inputs
    pull_request(100, 110)
    action = YAML.load_file(File.join(ROOT, "action.yml"))
    step = action.dig("runs", "steps").find { _1["id"] == "gate" }
    inputs = action["inputs"].transform_values { _1["default"].to_s }.merge("app" => repo, "fail-if-slower" => "5%", "token" => Services::TOKEN,
      "arguments" => Shellwords.join([*MEASURE, "--no-explain"]), "label" => "a b; c")
    env = step["env"].transform_values { |text| text.sub(/\$\{\{ inputs\.(\S+) \}\}/) { inputs.fetch($1) } }
    run = execute("bash", "-eo", "pipefail", "-c", step["run"], env: github.merge(env, "RUNNER_TEMP" => tmp, "GITHUB_ACTION_PATH" => ROOT, "GITHUB_OUTPUT" => "#{tmp}/outputs"))

    assert_equal 1, run.status, run.to_s
    assert_match(/Paceline \(a b; c\): failed.*limit is \+5%/m, @services.comments.first["body"])
    assert_path_exists File.join(File.read("#{tmp}/outputs")[/^reports=(.*)/, 1], "junit.xml")
  end

  private

  def pull_request(base, head)
    commits(base)
    git(repo, "branch", "target")
    commits(head)
  end

  def github
    {"GITHUB_ACTIONS" => "true", "GITHUB_API_URL" => @services.url, "GITHUB_REPOSITORY" => "o/r", "GITHUB_TOKEN" => Services::TOKEN,
     "GITHUB_EVENT_PATH" => write("event.json", '{"pull_request": {"number": 7}}'), "GITHUB_BASE_REF" => "target",
     "GITHUB_STEP_SUMMARY" => File.join(tmp, "summary"), "PACELINE_WEBHOOK_URL" => "#{@services.url}#{Services::HOOK}"}
  end

  def ci(*arguments, env: {}, **options)
    paceline("ci", repo, *arguments, "--comment", "--reports", "reports", "--format", "json", env: github.merge(env), **options)
  end

  def summary = File.read(File.join(tmp, "summary"))

  def report(name) = File.read(File.join(tmp, "reports", name), encoding: "UTF-8")

  def junit = Nokogiri::XML(report("junit.xml"), &:strict).at("testsuite").to_h
end
