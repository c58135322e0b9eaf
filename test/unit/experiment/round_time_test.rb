# frozen_string_literal: true

require "test_helper"

class RoundTimeTest < Minitest::Test
  def round_time(boot, side_by_side = 1, **settings)
    Paceline::Experiment::RoundTime.new(Paceline::Plan::Settings.new(settings), 2, boot, side_by_side)
  end

  def seconds(boot, costs, shared: false, **settings) = round_time(boot, **settings).measuring(0.0, costs, shared: shared)

  def noisy(change, noise) = Array.new(100) { |index| [0.05, 0.05 * (1 + change + noise * (-1)**index)] }

  def test_a_calm_machine_gets_the_shortest_time_or_that_of_the_boot
    assert_equal [2.5, 12.0], [1.0, 24.0].map { |boot| seconds(boot, noisy(0, 0.01)) }
    assert_equal 6.0, seconds(24.0, noisy(0, 0.01), shared: true)
  end

  def test_noise_lengthens_it_until_the_error_is_a_third_of_the_margin
    assert_in_delta 0.05 * (0.1 / (0.02 / 3))**2, seconds(1.0, noisy(0, 0.1)), 0.5
  end

  def test_collections_on_a_shared_core_do_not_lengthen_it
    costs = noisy(0, 0.01).each_with_index.map { |pair, index| (index % 10).zero? ? [0.05, 0.09] : pair }

    assert_equal 2.5, seconds(1.0, costs, shared: true)
    assert_operator seconds(1.0, costs), :>, 10
  end

  def test_noise_on_a_shared_core_at_most_doubles_it
    assert_equal 12.0, seconds(24.0, noisy(0, 0.3), shared: true)
  end

  def test_a_gain_that_grows_with_the_request_is_no_noise
    assert_equal 2.5, seconds(1.0, [[0.01, 0.009], [0.2, 0.18]] * 50)
  end

  def test_noise_does_not_lengthen_brief_rounds
    assert_equal [2.5, 12.0], [1.0, 24.0].map { |boot| seconds(boot, noisy(0, 0.3), brief_rounds: true) }
  end

  def test_a_large_change_needs_less
    assert_equal 2.5, seconds(1.0, noisy(0.4, 0.2))
  end

  def test_no_warm_up_says_nothing_about_noise
    assert_equal 2.5, seconds(0.0, [])
  end

  # Whatever the noise asks for, the budget holds four rounds, or the user is told that it cannot.
  def test_the_budget_buys_a_verdict_or_says_so
    random = Random.new(1)
    told = 500.times.count do
      boot, budget, width = [random.rand(0.1..60.0), random.rand(10.0..900.0), random.rand(1..8)]
      found = round_time(boot, width, budget: budget)
      round = boot + found.warmup + 2 * found.measuring(found.warmup, noisy(0, 0.5), shared: true)
      assert_operator 4.fdiv(width).ceil * round, :<=, budget * 1.001 unless found.shortfall
      found.shortfall
    end

    assert_includes 10..250, told
  end

  def test_the_budget_that_it_suggests_is_enough
    message = round_time(40.0, budget: 180.0).shortfall

    assert_match(/A budget of 3 min is too short for a verdict: that needs 4 rounds/, message)
    assert_nil round_time(40.0, budget: message[/--budget (\d+)m/, 1].to_i * 60.0).shortfall
    assert_nil round_time(40.0, budget: 180.0, rounds: 2).shortfall
  end

  def test_a_long_round_time_can_be_too_much_for_the_budget
    assert_match(/--budget/, round_time(1.0, budget: 60.0, round_time: 10.0).shortfall)
  end
end
