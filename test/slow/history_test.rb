# frozen_string_literal: true

require "support/end_to_end"
require "support/commit_lines"

class HistoryTest < EndToEnd
  include CommitLines

  def test_it_resumes_skips_what_does_not_build_and_finds_the_step
    commits(100, 100, "broken", 100, 100, 105, 105, 105)
    assert_equal 2, record("c0..c7", "--budget", "1ms").json["commits"]
    before = entries
    run = assert_unchanged(repo) { record("c0..c7") }

    assert_equal [[], 8], [before - entries, entries.size]
    assert_equal [["step", id("c4"), id("c5"), "worse"]], steps(run)
    assert_equal [id("c2")], run.json["skipped"].map { _1["commit"] }
    assert_match(/value stepped up by 5% at \h+ \(c5\)/, paceline("history", repo).out)
    assert_includes File.read(File.join(run.json["run"], "report.html")), id("c5")[0, 10]
  end

  def test_two_jobs_write_at_once_and_their_references_line_up
    commits(100, 100, 110, 110, 110, 121, 121)
    jobs = %w[c0..c3 c3..c6].map { |range| start("history", "record", range, repo, *MEASURE, "--reference", range[0, 2]) }
    jobs.each { |job| assert_equal 0, job.status, job.to_s }

    assert_equal [id("c2"), id("c5")], steps(paceline("history", repo, "--format", "json")).map { _1[2] }
  end

  def test_every_nth_commit_gives_a_range_and_a_new_reference_keeps_the_old_entries
    commits(100, 100, 100, 100, 100, 110, 110, 110)
    record("c0..c6", "--every", "3")
    run = record("c6..c7", "--reference", "c7")

    assert_equal [id("c7"), 4], run.json.values_at("reference", "commits")
    assert_equal [["step", id("c3"), id("c6"), "worse"]], steps(run)
  end

  def test_a_rewritten_history_loses_no_entry
    commits(100, 100, 110, 120)
    record("c0..c3")
    before = entries
    git(repo, "reset", "--quiet", "--hard", "c2")
    git(repo, "commit", "--quiet", "--amend", "--message", "reworded")
    run = paceline("history", repo, "--format", "json")

    assert_equal [before, [id("HEAD")]], [entries, steps(run).map { _1[2] }]
    assert_match(/1 recorded commit \(#{id("c3")[0, 10]}\) is left out.*rewritten/, run.warnings["not_on_branch"])
    FileUtils.rm_rf(File.join(repo, ".git"))
    commits(1, 1)

    assert_match(/reference \h+ is not in this clone.*--reference/, record("HEAD", status: 2).err)
  end

  def test_what_cannot_be_recorded_is_explained
    commits("broken", 100, "broken")

    assert_match(/The reference \h+ cannot be measured.*--reference/m, record("c0..c1", status: 3).err)
    assert_match(/No commit could be measured/, record("c1..c2", status: 3).err)
    assert_match(/holds no history.*--series: command/, paceline("history", "--series", "app", status: 2).err)
  end

  def test_an_app_and_its_start_up_are_recorded_and_bisected
    [0, 0, 0, 80].each_with_index do |megabytes, index|
      rack_app(boot: (index == 1) ? 'raise "no boot"' : "BALLAST = 'x' * #{megabytes << 20} # #{index}", name: "repo")
      commit(repo, "c#{index}")
    end
    flags = [repo, "--metric", "memory_mb", "--margin", "20%", "--format", "json"]
    recorded = paceline("history", "record", "c0..c3", *flags, "--rounds", "2", "--round-time", "20ms", "--warmup", "2")
    bisected = paceline("bisect", "c2", "c3", *flags, "--startup")

    assert_equal [["step", id("c2"), id("c3"), "worse"]], steps(recorded, "memory_mb")
    assert_match(/#{id("c1")[0, 10]} \(.*did not boot/, recorded.warnings["commits_skipped"])
    assert_equal id("c3"), bisected.json["culprit"]
  end

  private

  def record(range, *flags, **options)
    paceline("history", "record", range, repo, *MEASURE, "--build", "sh build", *flags, "--format", "json", **options)
  end

  def entries = Dir.glob("#{tmp}/.paceline/history/**/*.json")

  # Only the metric that the machine's speed has no say in.
  def steps(run, metric = "value")
    run.json["change_points"].select { _1["metric"] == metric }.map { _1.values_at("kind", "from", "to", "outcome") }
  end
end
