# frozen_string_literal: true

require "test_helper"

class SettingsTest < Minitest::Test
  Settings = Paceline::Plan::Settings

  def test_a_copy_keeps_the_random_seed_and_leaves_the_original_alone
    original = Settings.new(rounds: 3)
    copy = original.with(rounds: 5)

    assert_equal [3, 5, original.seed], [original.rounds, copy.rounds, copy.seed]
    assert_predicate copy, :frozen?
  end

  def test_the_default_metric_follows_the_users
    assert_equal "throughput_rps", Settings.new(users: 1).with(users: 4).metric
  end

  def test_a_misspelt_name_is_not_ignored
    assert_raises(NameError) { Settings.new(round: 3) }
  end
end
