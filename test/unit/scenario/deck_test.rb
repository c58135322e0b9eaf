# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class DeckTest < Minitest::Test
  include Browsing

  def deal(count, seed: 1, **weights)
    actions = weights.map { |name, weight| %(#{name}: { weight: #{weight}, steps: [get: "/#{name}/{{id}}/{{id}}"] }) }
    deck = Paceline::Scenario::Deck.new(
      plan("scenario: { data: { id: 1..5 }, actions: { #{actions.join(", ")} } }").scenario, seed
    )
    Array.new(count) { deck.deal(user).request.path.split("/").drop(1) }
  end

  def test_every_pack_holds_each_action_by_its_weight
    deal(50, a: 6, b: 3, c: 1).each_slice(10) { |pack|
      assert_equal({"a" => 6, "b" => 3, "c" => 1}, pack.map(&:first).tally)
    }
    assert_equal({"a" => 3, "b" => 1}, deal(4, a: 0.75, b: 0.25).map(&:first).tally)
  end

  def test_a_very_rare_action_still_comes
    assert_includes deal(1001, a: 1_000_000, b: 1).map(&:first), "b"
  end

  def test_the_seed_decides_the_requests
    assert_equal deal(30, a: 2, b: 1), deal(30, a: 2, b: 1)
    refute_equal deal(30, a: 2, b: 1), deal(30, seed: 2, a: 2, b: 1)
  end

  def test_a_value_is_drawn_once_for_each_action_from_its_whole_range
    assert_equal (1..5).map { |id| ["a", id.to_s, id.to_s] }, deal(100, a: 1).uniq.sort
  end

  def test_users_take_accounts_in_turn
    data = {"account" => Paceline::Scenario::Pool.new(%w[ann bob])}
    template = Paceline::Scenario::Template.new("{{account}}")

    assert_equal %w[ann bob ann], (0..2).map { |turn| template.text(Paceline::Scenario::Draws.new(data, 1, turn: turn)) }
  end
end
