# frozen_string_literal: true

require "support/end_to_end"
require "support/repositories"

class RunsTest < EndToEnd
  include Repositories

  # Commands are the cheapest subjects, and take the same way as apps.
  AB = ["ab", "true", "true again", "--round-time", "1ms", "--format", "json"].freeze

  def test_a_killed_run_goes_on_where_it_was
    app = rack_app(%(if File.exist?("#{tmp}/run/rounds/0002") && !File.exist?("#{tmp}/go") then note "hung"; sleep end; "ok"))
    secret = ["--set", "env.API_TOKEN=hunter22"]
    run = start("bench", *short([app, *secret, "--rounds", "2", "--timeout", "10m", "--out", "run"]))
    Execution.await("the second round") { journal.any? || !run.running? }
    env = {"PACELINE_SECRET_1" => "hunter22"}
    second = start("resume", "run", env: env)

    assert_equal [2, true], [second.status, second.err.include?("Another Paceline is writing")], second.to_s
    run.signal("KILL")
    Execution.await("the processes to end") { processes.empty? && Dir.empty?(scratch) }
    write("go")

    assert_includes paceline("resume", "run", status: 2).err, "Export PACELINE_SECRET_1"
    resumed = assert_unchanged("#{tmp}/run/rounds/0001") { paceline("resume", "run", "--format", "json", env: env) }
    assert_equal [1, 2].map { Paceline::Seed.derive(resumed.json["seed"], "round", _1) }, stored("run").rounds.map(&:seed)
    refute_includes resumed.warnings, "stopped_early"
    refute_stored "#{tmp}/run", "hunter22"
  end

  def test_resume_refuses_what_has_changed
    write("tool/work.sh", "true\n")
    commit("#{tmp}/tool", "first")
    paceline("ab", "sh work.sh", "--vary", "ref=HEAD,.", "--rounds", "1", "--round-time", "1ms", "--out", "../run", chdir: "#{tmp}/tool")
    write("tool/work.sh", "true; true\n")
    commit("#{tmp}/tool", "second")

    assert_unchanged("#{tmp}/run") do
      assert_match(/has changed: the working tree; the commit of ref=HEAD/, paceline("resume", "run", status: 2).err)
    end
  end

  def test_runs_are_listed_found_by_name_and_reported
    first = paceline(*AB, "--rounds", "1").json["run"]
    second = paceline(*AB, "--rounds", "2").json["run"]
    write(".paceline/runs/newer/run.json", '{"format": 99, "started_at": "2001-01-01T00:00:00Z"}')
    File.delete("#{second}/report.html")

    assert_match(/^#{File.basename(second)} .* ab +2 +done .*undecided.*\n#{File.basename(first)} .*\nnewer .*format 99/, paceline("runs").out)
    assert_equal "#{second}/report.html\n", paceline("report", "latest").out
    assert_includes File.read("#{second}/report.html", encoding: "UTF-8"), "--round-time 1ms"
    assert_equal [first, 3], paceline("resume", File.basename(first), "--rounds", "3", "--format", "json").json.values_at("run", "rounds")
    assert_includes paceline("report", "scratch", status: 2).err, "#{tmp}/scratch is no run"
  end

  def test_shards_merge_and_a_lost_one_can_be_made_up
    shards = %w[1 3].map { |number| paceline(*AB, "--rounds", "5", "--shard", "#{number}/3", "--seed", "1", "--out", number) }
    merged = paceline("report", "1", "3", "1", "--out", "all", "--format", "json")

    assert_equal [2, 1], shards.map { _1.json["rounds"] }
    assert_equal [[1, 4], [3]], merged.json["hosts"].map { _1["rounds"] }
    assert_includes merged.warnings.fetch("shards_missing"), "lacks shard 2/3"
    refute_includes paceline("resume", "all", "--format", "json").warnings, "shards_missing"
    assert_equal [1, 2, 3, 4, 5], stored("all").rounds.map(&:index)
  end

  private

  def stored(name) = Paceline::Run::Folder.new("#{tmp}/#{name}")
end
