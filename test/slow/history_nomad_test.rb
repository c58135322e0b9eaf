# frozen_string_literal: true

require "shellwords"
require "support/end_to_end"
require "support/commit_lines"
require "support/nomad_cluster"

class HistoryNomadTest < EndToEnd
  include CommitLines

  def test_commits_are_recorded_on_the_nodes
    commits(100, "broken", 110)
    run = record_on_nomad("--command", "sh bench", "--build", 'sh build && echo "$NODE" >>"$JOURNAL"')

    assert_equal [id("c0"), 2], run.json.values_at("reference", "commits")
    assert_equal [id("c1")], run.json["skipped"].map { _1["commit"] }
    assert_equal NomadCluster::CLIENTS, (journal.map(&:first) | NomadCluster::CLIENTS).sort
    refute_empty journal
  end

  def test_a_commit_whose_app_does_not_build_on_a_node_is_skipped
    rack_app(name: "repo", config: "build: sh build\n")
    commits(100, "broken", 110)
    run = record_on_nomad("--warmup", "2")

    assert_equal 2, run.json["commits"]
    assert_equal [id("c1")], run.json["skipped"].map { _1["commit"] }
  end

  def before_teardown
    @cluster&.stop
    Execution.await("the nodes' folders to go", patience: 60) { Dir.glob("#{tmp}/nodes/paceline-*").empty? }
    super
  end

  private

  def record_on_nomad(*flags)
    git(tmp, "clone", "--quiet", "--bare", repo, "remote.git")
    git(repo, "remote", "add", "origin", "#{tmp}/remote.git")
    @cluster = NomadCluster.new("#{tmp}/nomad", environment.merge("TMPDIR" => FileUtils.mkdir_p("#{tmp}/nodes").first))
    paceline("history", "record", "c0..c2", repo, *flags, "--round-time", "1ms", "--rounds", "2", "--format", "json",
      "--on", "nomad", "--node-command", [RbConfig.ruby, "#{ROOT}/bin/paceline"].shelljoin, env: @cluster.start.env)
  end
end
