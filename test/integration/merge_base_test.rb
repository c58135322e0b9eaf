# frozen_string_literal: true

require "support/end_to_end"
require "support/commit_lines"
require "stringio"

# The branch `feature` (c3, c4) forks from `trunk` at c1, and `trunk` has gone on to c2.
class MergeBaseTest < EndToEnd
  include CommitLines

  def setup
    commits(1, 1, 1)
    git(repo, "branch", "-M", "trunk")
    git(repo, "checkout", "--quiet", "-b", "feature", "c1")
    commits(1, 1)
    git(repo, "checkout", "--quiet", "trunk")
  end

  def test_a_shallow_clone_of_one_branch_is_deepened_and_keeps_its_refs
    dir = clone_of("feature")
    refs = git(dir, "for-each-ref")

    assert_equal id("c1"), base(dir)
    assert_equal refs, git(dir, "for-each-ref")
  end

  def test_a_pull_request_on_github_is_compared_with_what_it_was_merged_into
    git(repo, "checkout", "--quiet", "-b", "merged")
    git(repo, "merge", "--quiet", "--no-edit", "-X", "theirs", "feature")
    event = {pull_request: {head: {sha: id("c4")}, base: {sha: id("c1")}}}

    assert_equal id("c2"), base(clone_of("merged"), github(event, "GITHUB_BASE_REF" => "trunk"))
    assert_equal id("c1"), base(clone_of("feature"), github(event, "GITHUB_BASE_REF" => "trunk"))
  end

  def test_a_checkout_without_the_change_that_the_job_is_about_is_refused
    dir = clone_of("trunk")
    env = {"GITHUB_SHA" => id("c2"), "GITHUB_BASE_REF" => "trunk", "GITHUB_EVENT_NAME" => "pull_request_target"}
    events = [{pull_request: {head: {sha: id("c4")}}}, {workflow_run: {head_sha: id("c4")}}, {issue: {pull_request: {}}},
      {pull_request: {head: {sha: id("c1")}}}]

    events.each { |event| assert_match(/would not be measured.*on: pull_request/, refusal(dir, github(event, env))) }
    assert_match(/would not be measured/, refusal(dir, github(events.first, env), asked: id("c0")))
    assert_match(/would not be measured/, refusal(dir, {"GITLAB_CI" => "true", "CI_MERGE_REQUEST_IID" => "1", "CI_COMMIT_SHA" => id("c4")}))
    assert_equal id("c1"), base(clone_of("feature"), github({pull_request: {head: {sha: id("c3")}}}, env))
  end

  def test_what_a_job_has_changed_does_not_stand_in_for_its_commit
    write("repo/cost", "2")
    squashed = {pull_request: {head: {sha: id("c4")}, merged: true, merge_commit_sha: id("c2")}}

    assert_equal id("c1"), base(repo, github(squashed, "GITHUB_BASE_REF" => "trunk"))
    assert_equal id("c1"), base(repo, github({}, "GITHUB_EVENT_NAME" => "push"), asked: "trunk")
  end

  def test_a_command_that_leads_both_sides_into_the_checkout_is_refused
    top = File.realpath(repo)
    write("repo/untracked", "")
    paths = Paceline::Ci::CommandPaths.new(Paceline::Sandbox::Repository.new(repo), {"GITHUB_WORKSPACE" => top, "PWD" => top})

    ["sh #{top}/bench", 'sh "${GITHUB_WORKSPACE}/bench"', "cd $GITHUB_WORKSPACE && sh bench"].each do |command|
      assert_match(/relative/, assert_raises(Paceline::InputError) { paths.check("--command", command) }.message)
    end
    assert_nil paths.check("--command", "sh $PWD/bench #{top}/untracked #{top}-data/bench")
  end

  def test_a_push_to_the_default_branch_is_compared_with_what_was_there
    push = ->(before) { github({before: before, repository: {default_branch: "trunk"}}, "GITHUB_REF_NAME" => "trunk") }
    dir = clone_of("trunk")

    assert_match(/`1{40}` is neither in this clone nor.*rewritten/, refusal(dir, push.call("1" * 40)))
    assert_equal [id("c1"), id("c0")], [base(dir, push.call("0" * 40)), base(dir, push.call(id("c0")))]
  end

  def test_a_merge_request_on_gitlab
    assert_equal id("c1"), base(clone_of("feature"), {"GITLAB_CI" => "true", "CI_MERGE_REQUEST_TARGET_BRANCH_SHA" => "", "CI_MERGE_REQUEST_DIFF_BASE_SHA" => id("c1")})
  end

  def test_on_the_target_itself_the_base_is_the_parent_or_what_is_committed
    assert_equal id("c1"), base(repo, asked: "trunk")
    write("repo/cost", "2")

    assert_equal id("c2"), base(repo, asked: "trunk")
  end

  def test_no_merge_base_is_explained
    assert_match(/no default branch.*--base/, refusal(repo))
    dir = clone_of("feature")
    git(dir, "fetch", "--quiet", "--depth=1", "origin", "trunk:trunk")
    git(dir, "remote", "set-url", "origin", File.join(tmp, "gone"))

    assert_match(/shallow clone, and it could not be deepened. Git says: .*fetch-depth: 0/, refusal(dir, asked: "trunk"))
    git(repo, "checkout", "--quiet", "--orphan", "rewritten")
    commits(1)

    assert_match(/shares no commit with trunk.*rewritten/, refusal(repo, asked: "trunk"))
  end

  private

  def clone_of(branch) = File.join(tmp, branch).tap { git(tmp, "clone", "--quiet", "--depth=1", "--no-tags", "--branch", branch, "file://#{repo}", _1) }

  def github(event, env) = env.merge("GITHUB_ACTIONS" => "true", "GITHUB_EVENT_PATH" => write("event.json", JSON.generate(event)))

  def base(dir, env = {}, asked: nil)
    found = Paceline::Ci::MergeBase.new(Paceline::Sandbox::Repository.new(dir), Paceline::Experiment::Progress.new(StringIO.new))
    found.find(asked, Paceline::Ci::Service.detect(env)).first
  end

  def refusal(...) = assert_raises(Paceline::InputError) { base(...) }.message
end
