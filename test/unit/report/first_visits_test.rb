# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class FirstVisitsTest < Minitest::Test
  include Experiments

  CLEAN = /\Anew is \S+ faster than old \([^)]*\)\.\z/

  # Each side has its milliseconds by whether the URL is new to its process, and by the endpoint.
  def run_with(before, after, urls: 2)
    random = Random.new(1)
    sides = {"old" => before, "new" => after}.transform_values do |time|
      seen = Set.new
      proc do |slice, round|
        id = Random.new(slice.seed + slice.index).rand(urls)
        {ms: time.call(!seen.add?([round, id]).nil?, id % 2) * random.rand(0.99..1.01), url: "/#{id}", endpoint: id % 2}
      end
    end
    experiment(sides, rounds: "5", round_time: "500ms")
  end

  def test_a_cache_by_url_gains_only_on_repeated_requests
    [2, 60].each do |urls|
      found = run_with(proc { 10 }, proc { |first| first ? 11 : 0.5 }, urls: urls)

      assert_match(/faster than old \(.*\), but .*the gain is for repeated requests: on the first visit to a URL, its time changes by \+/,
        found.sentences.first)
      assert_in_delta 0.1, found.to_h.dig("checks", 0, "first_visit_change"), 0.01
    end
  end

  def test_a_cache_of_one_page_that_makes_the_gain
    assert_match(/repeated requests/, run_with(proc { 10 }, proc { |first, page| (first || page == 0) ? 10 : 1 }).sentences.first)
  end

  def test_a_gain_that_first_visits_have_too_is_plain
    assert_match CLEAN, run_with(proc { 10 }, proc { 5 }).sentences.first
    assert_match CLEAN, run_with(proc { |first| first ? 40 : 10 }, proc { |first| first ? 35 : 5 }).sentences.first
  end

  def test_noisy_first_requests_of_a_boot_show_nothing
    random = Random.new(2)

    assert_match CLEAN, run_with(*[10, 8].map { |time| proc { |first| first ? random.rand(200..400) : time } }).sentences.first
  end

  def test_a_cold_jit_is_no_cache
    run_with(proc { 10 }, proc { |first| first ? 12 : 7 })

    assert_match CLEAN, rewrite_rounds { |_, variant| variant["observed"]["jit"] = "yjit" }.sentences.first
  end
end
