# frozen_string_literal: true

require "support/end_to_end"
require "support/commit_lines"

class BisectTest < EndToEnd
  include CommitLines

  def test_it_names_the_culprit_past_commits_that_do_not_build_or_run_and_changes_nothing
    commits(100, 100, 100, "crash", "broken", 100, 105, 105, 105)
    write("repo/cost", "uncommitted")
    run = assert_unchanged(repo) { bisect("c0", "c8", "--build", "sh build") }

    assert_equal id("c6"), run.json["culprit"]
    assert_equal [id("c3"), id("c4")].sort, run.json["skipped"].map { _1["commit"] }.sort
    assert_equal [%w[ends worse], %w[confirmation worse]], run.json["experiments"].values_at(0, -1).map { _1.values_at("kind", "outcome") }
    assert_equal id("c5"), run.json["experiments"].last["against"]
  end

  def test_ends_in_the_wrong_order_or_with_no_difference_have_no_culprit
    commits(100, 100, 100)
    run = bisect("c0", "c2")

    assert_equal [nil, 1], [run.json["culprit"], run.json["experiments"].size]
    assert_match(/not shown to be worse/, run.json["answer"].last)
    assert_match(/`c2` is no ancestor of `c0`. Give the older one first/, bisect("c2", "c0", status: 2).err)
  end

  def test_a_failure_is_not_blamed_on_the_commit_that_its_message_happens_to_name
    commits(100, 100, "crash", 100, 105)
    command = ["--command", "sh bench #{id("c0")}"]
    run = paceline("bisect", "c0", "c4", repo, *MEASURE, *command, "--format", "json")

    assert_equal id("c4"), run.json["culprit"]
    assert_equal [id("c2")], run.json["skipped"].map { _1["commit"] }
  end

  private

  def bisect(good, bad, *flags, **options) = paceline("bisect", good, bad, repo, *MEASURE, *flags, "--format", "json", **options)
end
