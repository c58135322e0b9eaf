# frozen_string_literal: true

require "test_helper"

class RoundTimeTest < Minitest::Test
  def seconds(overhead, costs, **settings)
    Paceline::Experiment::RoundTime.new(Paceline::Plan::Settings.new(settings), 2).seconds(overhead, costs)
  end

  def noisy(change, noise) = Array.new(200) { |index| [0.05, 0.05 * (1 + change + noise * (-1)**index)] }

  def test_a_calm_machine_gets_the_shortest_time_or_that_of_the_boot
    assert_equal [5.0, 12.0], [1.0, 12.0].map { |overhead| seconds(overhead, noisy(0, 0.01)) }
  end

  def test_noise_lengthens_it_until_the_error_is_a_third_of_the_margin
    assert_in_delta 0.05 * (0.1 / (0.02 / 3))**2, seconds(1.0, noisy(0, 0.1)), 0.5
  end

  def test_noise_does_not_lengthen_brief_rounds
    assert_equal [5.0, 12.0], [1.0, 12.0].map { |overhead| seconds(overhead, noisy(0, 0.3), brief_rounds: true) }
  end

  def test_a_large_change_needs_less
    assert_equal 5.0, seconds(1.0, noisy(0.4, 0.2))
  end

  def test_the_budget_caps_it
    assert_equal 2.0, seconds(30.0, noisy(0, 0.5), budget: 64.0)
  end

  def test_no_warm_up_says_nothing_about_noise
    assert_equal 5.0, seconds(0.0, [])
  end
end
