# frozen_string_literal: true

require "test_helper"

class TwinsTest < Minitest::Test
  def work(body, status = 200)
    sample = Paceline::Run::Sample.new(0, :timed, 0.0, 0.01).tap { |made| made.status = status }
    Paceline::Experiment::Work.new([sample], seconds: 0.01, done: 1.0, answer: body)
  end

  def tally(*works, times: 1)
    Paceline::Experiment::Twins.new(2).tap { |twins| times.times { twins.compare(works) } }.tallies.last[0]
  end

  def test_tokens_and_times_may_differ
    assert_equal [1, 0], tally(work("é #{"aB+/" * 9} at 10:41:07 in 3.1 ms"), work("é #{"Zz9_" * 9} at 9:02:55 in 12.75 ms"))
  end

  def test_other_content_or_another_status_differs
    assert_equal [1, 1], tally(work("25 issues"), work("24 issues"))
    assert_equal [1, 1], tally(work("a" * 5000), work("a" * 50))
    assert_equal [1, 1], tally(work(""), work("", 204))
  end

  def test_after_the_first_few_only_a_sample_is_compared
    assert_equal [13, 13], tally(work("a"), work("b"), times: 100)
  end

  def test_concurrent_work_has_no_twin
    assert_nil tally(work(nil), work(nil))
  end
end
