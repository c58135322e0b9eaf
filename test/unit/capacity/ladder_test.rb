# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class LadderTest < Minitest::Test
  include Plans

  # The loads that are tried on a server which holds up to `limit`.
  def climb(limit, **flags)
    ladder = Paceline::Capacity::Ladder.read(**flags)
    tried = []
    while (load = ladder.after(tried.select { _1 <= limit }.max, tried.select { _1 > limit }.min))
      tried << load
    end
    tried
  end

  def test_a_range_doubles_and_then_narrows
    assert_equal [1, 2, 4, 8, 16, 12, 10, 11], climb(11)
    assert_equal [10, 20, 40, 30, 25, 27.5], climb(26, rate: "10..400")
    assert_equal [1, 2, 4, 5], climb(99, users: "5")
    assert_equal [3], climb(2, users: "3..9")
  end

  def test_a_list_is_climbed_as_it_is_to_the_first_miss
    assert_equal [5, 10, 50], climb(20, users: "10,5,50,100")
  end

  def test_any_limit_is_found_within_a_tenth
    (1..1024).each { |limit| assert_includes (limit / 1.1)..limit, climb(limit).select { _1 <= limit }.max }
  end

  def test_bad_ladders_are_refused
    ["9..3", "a", "1,,2", "0..4", "1.5"].each { |text| assert_refused("--users") { climb(1, users: text) } }
    assert_refused("not both") { climb(1, users: "1", rate: "1") }
  end

  def test_targets
    read = ->(*texts) { Paceline::Capacity::Slo.read(texts).limits }

    assert_equal({"errors" => 0.01}, read.call)
    assert_equal({"p99.9" => 300.0, "mean" => 1000.0, "errors" => 0.0}, read.call("P99.9 < 300ms, mean=1s", "errors=0%"))
    ["p99=300", "p100=1s", "fast", "errors=many"].each { |text| assert_refused("--slo") { read.call(text) } }
  end
end
