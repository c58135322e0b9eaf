# frozen_string_literal: true

require "etc"
require_relative "../support/end_to_end"

class MachineTest < EndToEnd
  QUICK = %w[--rounds 1 --test-time 10ms].freeze

  def test_every_test_runs_and_leaves_nothing
    FileUtils.mkdir_p(disk = File.join(tmp, "disk"), mode: 0o700)
    run = paceline("machine", *QUICK, "--dir", disk, "--format", "json")
    tests = run.json["tests"].to_h { [_1["name"], _1] }
    assert_equal Paceline::Machine::SpeedTest.all(Etc.nprocessors).map(&:name), tests.keys
    assert tests.values.all? { _1["rate"].positive? && _1["wall_s"].positive? }
    assert_operator tests["encoder"].values_at("user_s", "system_s").sum, :>, 0
    assert_operator tests["spawn"]["context_switches"], :>=, 19
    assert_equal [File.realpath(disk)], run.variants("observed", "folder")
    assert_empty Dir.children(disk)
  end

  def test_report_sets_hosts_side_by_side
    %w[old new].each { paceline("machine", *QUICK, "--only", "syscalls", "--name", "<#{_1}>", "--out", _1) }
    text = paceline("report", "old", "new", "--format", "text", "--out", "both").out
    assert_match(/^test +<old> +<new>\n-+\nsyscalls \(calls\/s\) +[\d,]+ +[\d,]+ \(.+%\)$/, text)
    page = File.read(File.join(tmp, "both/report.html"), encoding: "UTF-8")
    assert_includes page, "&lt;new&gt;"
    refute_includes page, "<new>"
  end

  def test_bad_input_is_refused_before_anything_is_stored
    assert_includes paceline("machine", "--only", "gzpi", status: 2).err, "gzip"
    assert_includes paceline("machine", "--dir", "absent", status: 2).err, "--dir"
    refute_path_exists File.join(tmp, ".paceline")
  end
end
