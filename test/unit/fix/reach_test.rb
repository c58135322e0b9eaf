# frozen_string_literal: true

require "test_helper"

class FixReachTest < Minitest::Test
  Seen = Struct.new(:lines_with_code, :lines_at_boot, :lines_run)
  SEEN = Seen.new({"app/a.rb" => [1, 2, 3]}, {"app/a.rb" => [1]}, {0 => {"app/a.rb" => [2]}})

  def test_a_patch_that_never_ran_is_rejected
    assert_match(%r{never run app/a.rb:3; app/b.rb}, reach("app/a.rb" => [3, 4], "app/b.rb" => [1]).objection(workers: false).reason)
    assert_nil reach("app/a.rb" => [1]).objection(workers: false)
    assert_nil reach("db/migrate/1_a.rb" => [1]).objection(workers: true)
  end

  def test_a_part_that_never_ran_is_listed_and_beside_workers_it_rejects
    partly = reach("app/a.rb" => [2, 3])

    assert_equal ["app/a.rb:3"], partly.outside_requests
    assert_nil partly.objection(workers: false)
    assert_equal :not_covered, partly.objection(workers: true).cause
  end

  private

  def reach(changed) = Paceline::Fix::Reach.new(changed, SEEN)
end
