# frozen_string_literal: true

require "test_helper"

class ScheduleTest < Minitest::Test
  def test_every_arrival_comes_in_order_and_they_fill_the_span_evenly
    schedule = Paceline::Load::Schedule.new(10_000, 5.0, 15.0, Random.new(1))
    times = Array.new(10_000) { schedule.take }

    assert_equal [times.sort, 0, Float::INFINITY], [times, schedule.left, schedule.due]
    assert_equal (5..14).to_a, times.map(&:floor).uniq
    times.map(&:floor).tally.each_value { |count| assert_in_delta 1000, count, 120 }
  end

  def test_shares_add_up
    shares = Array.new(3) { |index| Paceline::Load::Share.new(index, 3) }

    assert_equal [4, 3, 3], shares.map { |share| share.of(10) }
    assert_equal [%w[a d], %w[b], %w[c]], shares.map { |share| share.pick(%w[a b c d]) }
  end
end
