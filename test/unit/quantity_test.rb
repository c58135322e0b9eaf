# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"
require "unit/helpers/properties"

class QuantityTest < Minitest::Test
  include Plans
  include Properties

  Quantity = Paceline::Quantity

  def test_a_duration_is_the_sum_of_its_parts
    forall(G.choose(0..99), G.choose(0..99), G.choose(0..99), G.choose(1..999)) do |hours, minutes, seconds, milliseconds|
      assert_in_delta hours * 3600 + minutes * 60 + seconds + milliseconds / 1000.0,
        Quantity.seconds("#{hours}h #{minutes} MIN#{seconds}s#{milliseconds}ms"), 1e-6
    end
  end

  def test_counts_and_percentages_come_back_as_written
    forall(G.choose(0..9900)) do |number|
      assert_equal number, Quantity.count(" #{number} ", 0..9900)
      assert_in_delta number / 10_000.0, Quantity.fraction("#{number / 100.0} %", 0.0..99.0), 1e-12
    end
  end

  def test_any_text_is_a_duration_in_range_or_is_refused
    forall(G.array(G.one_of(*"0159.,-e msh%é\n".chars.map { |char| G.constant(char) }), max: 5).map(&:join)) do |text|
      assert_includes 1e-9..604_800, Quantity.seconds(text)
    rescue Paceline::InputError => error
      assert_includes error.message, "`#{text}`"
    end
  end

  def test_a_bare_fraction_is_taken_only_where_it_is_clear
    assert_equal [0.95] * 3, %w[0.95 95 95%].map { |text| Quantity.fraction(text, 50.0..99.9) }
    assert_refused("0.02% or 2%") { Quantity.fraction("0.02", 0.0..99.0) }
  end

  def test_near_misses_are_refused
    ["", "0", "-5s", "1,5s", "5s5", "5d", "1e3", "200h"].each { |text|
      assert_refused("duration") {
        Quantity.seconds(text)
      }
    }
    ["", "1.5", "1,000", "-1", "0x10", "3 users"].each { |text|
      assert_refused("whole number") {
        Quantity.count(text, 0..9999)
      }
    }
  end
end
