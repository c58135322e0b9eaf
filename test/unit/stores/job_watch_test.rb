# frozen_string_literal: true

require "test_helper"

class JobWatchTest < Minitest::Test
  Subjects = Paceline::Subjects

  def setup
    @log = Subjects::JobLog.new("#{tmp}/jobs", 600.0).tap(&:news)
    @watch = Subjects::JobWatch.new(10.0)
  end

  def enqueue(*ids) = ids.each { |id| @watch.add(Subjects::JobWatch::Job.new(id, "Mail", "default", 100.0)) }

  # Returns the jobs that these lines of the log end.
  def hear(*lines)
    File.write(@log.path, lines.map { |line| "#{line.split(" ", 5).join("\t")}\n" }.join, mode: "a")
    @watch.take(@log.news).map { |job| [job.id, job.ended, job.failure] }
  end

  def test_only_its_own_jobs_end_and_at_the_time_that_the_worker_logged
    enqueue("a", "b")

    assert_equal [["b", 102.5, nil]], hear("> a Mail 101", "> b Mail 101", "> x Other 101", "- x Other 102", "- b Mail 102.5")
    assert_equal %w[a], @watch.running.map(&:id)
  end

  def test_a_failure_counts_once_with_its_first_cause
    enqueue("a", "b")
    ended = hear("! a Mail 101 raised KeyError: no key", "! a Mail 101 asked to be retried", "- a Mail 102", "! a Mail 102 raised again", "- b Mail 103")

    assert_equal [["a", 101.0, "the job Mail raised KeyError: no key"], ["b", 103.0, nil]], ended
  end

  def test_the_failure_of_a_job_that_another_enqueued_is_not_lost
    enqueue("a")

    assert_equal [["a", 103.0, "the job Child, which another job enqueued, raised Boom"]], hear("! x Child 102 raised Boom", "- a Mail 103")
  end

  def test_a_job_may_wait_for_as_long_as_the_queue_moves
    enqueue("a", "b", "c")
    hear("> a Mail 101", "- a Mail 109", "> b Mail 109", "- b Mail 118")

    assert_nil @watch.stuck(127.0)
    assert_equal ["c", nil], @watch.stuck(129.0).to_h.values_at(:id, :began)
  end

  def test_a_job_that_runs_too_long_is_stuck_while_others_move
    enqueue("a", "b", "c")
    hear("> b Mail 101", "> c Mail 101", "- c Mail 110")

    assert_nil @watch.stuck(110.5)
    assert_equal "b", @watch.stuck(111.5).id
  end
end
