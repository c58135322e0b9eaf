# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"
require "unit/helpers/properties"

class ShardTest < Minitest::Test
  include Plans
  include Properties

  def test_shards_hold_each_round_once
    forall(G.choose(1..9), G.choose(0..30)) do |count, more|
      shards = (1..count).map { |number| Paceline::Run::Shard.read("#{number}/#{count}") }

      assert_equal (1..count + more).to_a, shards.flat_map { |shard| shard.indexes.first(shard.share(count + more)) }.sort
    end
  end

  def test_bad_shares_are_refused
    ["0/4", "5/4", "2", "a/b", "1/0", ""].each { |text| assert_refused("--shard", "K/N") { Paceline::Run::Shard.read(text) } }
    assert_refused("Raise --rounds") { Paceline::Run::Shard.read("4/4").share(3) }
  end
end
