# frozen_string_literal: true

require "test_helper"
require "paceline/probe/scripts/routes/account"

class InitAccountTest < Minitest::Test
  Candidate = Struct.new(:name, :kinds_owned, :staff?)

  def test_a_bot_that_owns_little_gives_way_to_a_user
    assert_equal "ann", choose(["nobody", 0], ["bot", 1], ["ann", 5], ["bob", 7])
  end

  def test_staff_are_chosen_only_if_nobody_else_owns_records
    assert_equal "ann", choose(["ann", 1], ["root", 9, true])
    assert_equal "root", choose(["ann", 0], ["root", 9, true])
    assert_nil choose(["ann", 0])
  end

  private

  def choose(*rows) = PacelineProbe::Account.send(:typical, rows.map { Candidate.new(*_1) })&.name
end
