# frozen_string_literal: true

require "test_helper"

class JobLogTest < Minitest::Test
  def log(patience = 600.0) = (@log ||= Paceline::Subjects::JobLog.new("#{tmp}/jobs", patience))

  def say(text) = File.write(log.path, text.tr(" ", "\t"), mode: "a")

  def test_a_job_is_pending_until_its_whole_last_line_is_there
    say("+ 1 Mail\n> 1 Mail\n- 1")
    assert_predicate log, :pending?

    say(" Mail\n")
    refute_predicate log, :pending?
  end

  def test_a_job_may_end_before_it_is_said_to_be_queued
    say("> 1 Mail\n- 1 Mail\n+ 1 Mail\n")

    refute_predicate log, :pending?
  end

  def test_waiting_for_a_poll_is_no_work
    say("+ 1 Mail\n")
    log.pending?
    turns = 0

    assert_equal 0.0, log.wait { say("> 1 Mail\n- 1 Mail\n") if (turns += 1) == 5 }
    assert_equal 5, turns
  end

  def test_a_kind_of_job_that_nobody_runs_is_waited_for_once
    log(0.01)
    say("+ 1 Lost\n")
    log.wait {} if log.pending?
    say("+ 2 Lost\n")
    refute_predicate log, :pending?

    say("+ 3 Mail\n")
    assert_equal [true, %w[Lost]], [log.pending?, log.abandoned.to_a]
  end
end
