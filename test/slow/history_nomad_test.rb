# frozen_string_literal: true

require "shellwords"
require "support/end_to_end"
require "support/commit_lines"
require "support/nomad_cluster"

class HistoryNomadTest < EndToEnd
  include CommitLines

  def test_commits_are_recorded_on_the_nodes
    commits(100, "broken", 110)
    git(tmp, "clone", "--quiet", "--bare", repo, "remote.git")
    git(repo, "remote", "add", "origin", "#{tmp}/remote.git")
    @cluster = NomadCluster.new("#{tmp}/nomad", environment.merge("TMPDIR" => FileUtils.mkdir_p("#{tmp}/nodes").first))
    run = paceline("history", "record", "c0..c2", repo, "--command", "sh bench", "--round-time", "1ms",
      "--build", 'sh build && echo "$NODE" >>"$JOURNAL"', "--rounds", "2",
      "--on", "nomad", "--node-command", [RbConfig.ruby, "#{ROOT}/bin/paceline"].shelljoin, "--format", "json", env: @cluster.start.env)

    assert_equal [id("c0"), 2], run.json.values_at("reference", "commits")
    assert_equal [id("c1")], run.json["skipped"].map { _1["commit"] }
    assert_equal NomadCluster::CLIENTS, (journal.map(&:first) | NomadCluster::CLIENTS).sort
    refute_empty journal
  end

  def before_teardown
    @cluster&.stop
    Execution.await("the nodes' folders to go", patience: 60) { Dir.glob("#{tmp}/nodes/paceline-*").empty? }
    super
  end
end
