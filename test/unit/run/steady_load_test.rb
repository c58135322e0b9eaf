# frozen_string_literal: true

require "test_helper"

class SteadyLoadTest < Minitest::Test
  def test_a_failure_that_was_stored_without_a_reason_gives_its_message
    failures = [{"message" => "long", "reason" => "short"}, {"message" => "old"}]
    load = Paceline::Run::SteadyLoad.new("failures" => failures)

    assert_equal %w[short old], load.failures.map(&:reason)
  end
end
