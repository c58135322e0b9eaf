# frozen_string_literal: true

require "test_helper"
require "date"
require "json"
require "set"
require "zlib"
require_relative "../../../lib/paceline/probe/paceline_probe/calls/result"

# What a snippet returns, as it is compared.
class ProbeResultTest < Minitest::Test
  Point = Struct.new(:x)

  def test_values_become_json_without_being_inspected
    cycle = [].tap { _1 << _1 }
    values = [nil, :a, 1.5, Float::NAN, {a: Point.new(1)}, Set[2], Object.new, BasicObject.new, "\xff".b]

    assert_equal %([null,"a",1.5,"NaN",{"a":{"x":1}},[2],"Object","BasicObject","1 bytes with the checksum #{Zlib.crc32("\xff").to_s(36)}"]), text(values)
    assert_operator text(cycle).size, :<, 40
  end

  def test_a_large_result_is_short_and_a_change_anywhere_shows
    random = Random.new(1)
    rows = Array.new(500) { |index| {id: index, name: "name #{index}"} }

    assert_operator text(rows).size, :<, 1000
    assert_equal text(rows), text(rows.map(&:dup))
    20.times do
      first, second = (0...500).to_a.sample(2, random: random)
      swapped = rows.dup.tap { _1[first], _1[second] = _1[second], _1[first] }
      renamed = rows.dup.tap { _1[first] = {id: first, name: "other"} }

      [swapped, renamed, rows - [rows[first]]].each { refute_equal text(rows), text(_1) }
    end
  end

  def test_the_order_of_letters_and_the_day_count_after_the_first_values
    [%w[12 21], [Date.new(2024, 1, 2), Date.new(2024, 2, 1)]].each do |one, other|
      refute_equal text([0] * 200 + [one]), text([0] * 200 + [other])
    end
    refute_equal text(["a" * 2000 + "12"]), text(["a" * 2000 + "21"])
  end

  private

  def text(value) = JSON.generate(PacelineProbe::Calls::Result.describe(value))
end
