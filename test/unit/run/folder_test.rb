# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class FolderTest < Minitest::Test
  include Experiments

  def test_a_round_that_was_cut_off_is_left_out
    dir = experiment({"a" => 10, "b" => 10}, rounds: "3").run.dir
    File.rename("#{dir}/rounds/0003/round.json", "#{dir}/rounds/0003/round.json.part")

    assert_equal [1, 2], Paceline::Run::Folder.new(dir).rounds.map(&:index)
  end

  def test_rounds_that_a_crash_or_a_copy_cut_short_are_left_out_by_name
    dir = experiment({"a" => 10, "b" => 10}, rounds: "3").run.dir
    File.truncate("#{dir}/rounds/0002/1.requests", 48)
    File.truncate("#{dir}/rounds/0003/round.json", 100)

    assert_equal [1], result.run.rounds.map(&:number)
    assert_equal %w[0002 0003], result.warnings.filter_map { |code, message| message[%r{rounds/(\d+)}, 1] if code == "damaged_round" }
  end

  def test_what_was_read_is_frozen_and_keeps_unknown_keys
    dir = experiment({"a" => 10, "b" => 10}, rounds: "1").run.dir
    stored = JSON.parse(File.read("#{dir}/run.json")).merge("later" => {"list" => [1]})
    File.write("#{dir}/run.json", JSON.generate(stored))
    run = Paceline::Run::Folder.new(dir)

    assert_equal stored, run.head.to_h
    assert_raises(FrozenError) { run.endpoints << "GET /more" }
    assert_raises(FrozenError) { run.head.raw("later")["list"] << 2 }
  end

  def test_a_run_without_an_ending_was_cut_off
    write("run/run.json", JSON.generate("format" => 1, "plan" => {}, "ending" => nil))
    ending = Paceline::Run::Folder.new("#{tmp}/run").ending

    assert_predicate ending, :cut_off?
    assert_empty ending.failed_requests
  end

  def test_a_newer_format_is_refused
    write("run/run.json", JSON.generate("format" => Paceline::Run::Head::FORMAT + 1))

    assert_refused("Update Paceline") { Paceline::Run::Folder.new("#{tmp}/run") }
  end

  def test_another_folder_is_no_run
    assert_refused("is no run") { Paceline::Run::Folder.new(tmp) }
    write("run.json", "{")
    assert_refused("is no run") { Paceline::Run::Folder.new(tmp) }
  end

  def test_a_run_overwrites_nothing
    notes = write("out/notes.txt", "mine")

    assert_refused("not empty") { Paceline::Run::Writer.new("#{tmp}/out", Paceline::Secrets.new({})) }
    assert_refused("Cannot make") { Paceline::Run::Writer.new(notes, Paceline::Secrets.new({})) }
    assert_equal "mine", File.read(notes)
  end

  def test_secrets_are_masked_in_free_text_and_rewrite_no_fact
    writer = Paceline::Run::Writer.new("#{tmp}/out", Paceline::Secrets.new({}).tap { |secrets| secrets.add("yjit") })
    writer.amend("jit" => "yjit", "ending" => {"message" => "tried yjit"}, "database" => "mysql2://me:hunter22@db/app")

    assert_equal ["yjit", {"message" => "tried [secret]"}, "mysql2://me:[secret]@db/app"],
      JSON.parse(File.read("#{tmp}/out/run.json")).values
  end

  def test_secrets_are_masked_in_job_workers_and_their_names
    command = "REDIS_URL=redis://:hunter22@db bin/jobs"
    Paceline::Run::Writer.new("#{tmp}/out", Paceline::Secrets.new({})).amend("processes" => {"jobs" => command, command => command})

    refute_includes File.read("#{tmp}/out/run.json"), "hunter22"
  end

  def test_another_programs_run_json_is_no_run
    ["[]", '{"format": "csv"}', '{"format": 1}'].each do |json|
      write("other/run.json", json)

      assert_refused("is no run") { Paceline::Run::Folder.new("#{tmp}/other") }
    end
  end

  def test_a_damaged_round_is_named
    dir = experiment({"a" => 10, "b" => 10}, rounds: "1").run.dir
    File.write("#{dir}/rounds/0001/round.json", "")

    assert_refused("rounds/0001") { Paceline::Run::Folder.new(dir) }
  end
end
