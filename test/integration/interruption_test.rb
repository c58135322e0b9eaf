# frozen_string_literal: true

require "support/end_to_end"

class InterruptionTest < EndToEnd
  # A helper in a process group of its own, which ignores polite signals.
  DAEMON = 'spawn("sh", "-c", "trap \"\" TERM INT; exec sleep 600", pgroup: true)'

  def test_ctrl_c_prints_the_verdict_so_far
    run = start_and_await_second_round
    run.signal("INT")

    assert_equal 130, run.status, run.to_s
    assert_nothing_left
    assert_equal [1, 1], [run.json["rounds"], run.primary.size]
    assert_includes run.warnings.fetch("stopped_early"), "interrupted"
    assert_match(/paceline resume \S+run\npaceline: Interrupted.\n\z/, run.err)
  end

  def test_kill_9_leaves_the_finished_rounds_and_no_process
    start_and_await_second_round.signal("KILL")
    Execution.await("the processes to end", patience: 60) { processes.empty? }
    result = Paceline::Report::Result.new(Paceline::Run::Folder.new("#{tmp}/run"))

    assert_nothing_left
    assert_equal 1, result.rounds
    assert_includes result.warnings.map(&:first), "stopped_early"
  end

  def test_ctrl_c_during_a_boot_that_hangs
    run = start("bench", *short([rack_app(boot: 'note "booting"; sleep')]))
    Execution.await("the boot") { journal.any? || !run.running? }
    run.signal("INT")

    assert_equal 130, run.status, run.to_s
    assert_nothing_left
  end

  private

  # The app hangs in the second round, so that the signal always finds the run at the same point.
  def start_and_await_second_round
    app = rack_app(%(if File.exist?("#{tmp}/run/rounds/0002") then note "hung"; sleep end; "ok"), boot: DAEMON)
    arguments = [app, "--vary", "workers=0,2", "--rounds", "3", "--timeout", "10m", "--out", "run"]
    start("compare", *short(arguments)).tap do |run|
      Execution.await("the second round") { journal.any? || !run.running? }
      assert_operator processes.size, :>=, 6, run.to_s
    end
  end
end
