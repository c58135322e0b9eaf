# frozen_string_literal: true

require "test_helper"

class IdleWaitTest < Minitest::Test
  def setup
    @lanes = Array.new(2) { Paceline::Experiment::Lane.new(nil, [], 0.0) }
    @wait = Paceline::Experiment::IdleWait.new(@lanes)
  end

  # The wait after a stretch of slices, in each of which one variant works for 10 ms in its turn and `resting` outside it.
  def stretch(resting)
    Paceline::Experiment::IdleWait::SLICES.times do
      @lanes.last.totals.working_cpu_s += 0.01
      @lanes.last.totals.resting_cpu_s += resting
      @wait.adjust
    end
    @wait.seconds
  end

  def test_a_servers_timers_cost_no_wait
    assert_equal 0.0, stretch(0.0001)
    assert_predicate @wait, :steady?
  end

  def test_the_wait_doubles_until_no_work_spills_and_then_stays
    assert_equal [0.002, 0.004, 0.008], Array.new(3) { stretch(0.005) }
    refute_predicate @wait, :steady?
    assert_equal 0.008, stretch(0.0)
    assert_predicate @wait, :steady?
  end

  def test_work_that_no_wait_catches_is_given_up_on
    assert_equal [0.128, 0.0, 0.0], Array.new(9) { stretch(0.005) }.last(3)
    assert_predicate @wait, :steady?
  end
end
