# frozen_string_literal: true

require "test_helper"

# Made-up soaks of 100 requests a second, read and stopped as real ones are.
class DiagnosisTest < Minitest::Test
  MB = 1 << 20
  SEEDS = Integer(ENV.fetch("SEEDS", "3"))
  WARM_UP = ->(requests) { 8 * MB * (1 - Math.exp(-requests / 800.0)) }

  def test_level_memory_is_steady_long_before_the_budget_ends
    soaks.each do |diagnosis|
      assert_equal "steady", diagnosis.outcome.to_s
      assert_operator diagnosis.seconds, :<, 100
    end
  end

  def test_a_few_new_pages_in_a_soak_of_few_requests_are_steady_unless_they_keep_coming
    assert_equal :steady, slow_soak { |requests| (requests > 1800) ? 700_000 : 0 }.outcome
    refute_equal :steady, slow_soak { |requests| 400 * requests }.outcome
    refute_equal :steady, slow_soak { |requests| requests / 1000 * 2 * MB }.outcome
  end

  def test_a_leak_is_found_with_its_slope_and_its_place
    %i[ruby native mapped others].each do |place|
      soaks(place => ->(requests) { 2048 * requests }).each do |diagnosis|
        assert_equal ["leak", [place]], [diagnosis.outcome.to_s, diagnosis.leaking]
        assert_in_epsilon 2048, diagnosis.trend(place).slope, 0.25
        assert_includes 60..120, diagnosis.seconds
      end
    end
  end

  def test_a_leak_behind_a_warm_up_is_a_leak
    assert_equal %w[leak], words(ruby: ->(requests) { WARM_UP.call(requests) + 300 * requests })
  end

  def test_one_jump_does_not_hide_a_leak_at_the_end_of_a_short_soak
    assert_equal %w[leak], words(budget: 30, ruby: ->(requests) { 16_384 * requests + ((requests > 1900) ? 2 * MB : 0) })
  end

  def test_a_string_that_grows_is_a_leak_in_the_ruby_heap_though_its_room_doubles
    room = ->(requests) { 2**Math.log2(2048 * requests + 1).ceil }

    soaks(ruby: room, mapped: ->(requests) { 2048 * requests - room.call(requests) }).each do |diagnosis|
      assert_equal ["leak", [:ruby]], [diagnosis.outcome.to_s, diagnosis.leaking]
      assert_in_epsilon 2048, diagnosis.trend(*diagnosis.leak_measure).slope, 0.25
    end
  end

  def test_a_leak_that_is_too_small_or_too_rare_to_prove_is_never_cleared
    assert_empty words(budget: 60, ruby: ->(requests) { WARM_UP.call(requests) + 100 * requests }) - %w[leak undecided]
    assert_empty words(ruby: ->(requests) { requests.div(700) * MB }) - %w[leak undecided]
  end

  def test_growth_that_counts_as_level_is_still_told
    refute_match(/still grow/, answer(400_000, 0))
    assert_match(/still grow by 20 bytes a request.* MB in a million requests/, answer(400_000, 20))
  end

  def test_growth_that_is_too_short_to_be_a_leak_is_told_with_its_rate
    assert_match(/\AUndecided: .* still grows by [\d,]+ bytes a request .* may be a leak/, answer(800, 1000, noise: false))
  end

  def test_a_leak_that_fits_into_the_holes_of_malloc_is_found
    assert_equal %w[leak], words(native: ->(requests) { 2048 * requests }, holes: ->(requests) { 80 * MB - 2048 * requests })
  end

  def test_a_cache_that_fills_is_warming_with_its_plateau
    [1500, 4000, 5800].each do |entries|
      soaks(ruby: ->(requests) { 2048 * [requests, entries].min }).each do |diagnosis|
        assert_equal "warming", diagnosis.outcome.to_s
        assert_in_delta 100 * MB + 2048 * entries, diagnosis.plateau, MB
      end
    end
  end

  def test_a_cache_of_random_keys_is_no_leak_while_it_fills
    [2000, 5000, 10_000, 20_000].each do |keys|
      assert_empty words(ruby: ->(requests) { 2048 * keys * (1 - Math.exp(-requests.fdiv(keys))) }) - %w[warming undecided]
    end
  end

  def test_fragmentation_is_no_leak
    assert_equal %w[warming], words(holes: ->(requests) { 20 * MB * Math.log(1 + requests / 500.0) })
    assert_equal %w[undecided], words(holes: ->(requests) { 2048 * requests })
  end

  def test_the_memory_store_of_rails_is_given_time_to_fill
    filling = ->(requests) { [2048 * requests, 24 * MB].min }

    assert_equal %w[undecided], words(budget: 90, ruby: filling, store: filling)
    assert_equal %w[warming], words(ruby: filling, store: filling)
  end

  def test_a_few_requests_decide_nothing
    assert_equal %w[undecided], words(budget: 1.5)
    assert_equal "undecided", Paceline::Memory::Diagnosis.new([], patience: 60.0, final: true).outcome.to_s
  end

  def test_a_leak_is_not_hidden_by_workers_that_are_replaced
    assert_empty words(ruby: ->(requests) { 2048 * (requests % 900) }, worker: ->(requests) { requests / 900 }) - %w[leak undecided]
  end

  private

  def answer(requests, bytes, noise: true)
    readings = Array.new(40) { |step| reading(step * requests / 4000.0, {ruby: ->(done) { bytes * done }}, Random.new(noise ? step : 0)) }
    notebook = Paceline::Memory::SoakLog.new({"readings" => readings.map(&:to_h), "patience_s" => 60.0, "ending" => "budget"}, 0.95)
    Paceline::Memory::Answer.new(notebook, nil).sentences.join(" ")
  end

  def words(**curves) = soaks(**curves).map { _1.outcome.to_s }.uniq

  def soaks(budget: 250, **curves)
    Array.new(SEEDS) do |seed|
      random = Random.new(seed)
      readings = []
      seconds = 0.0
      loop do
        readings << reading(seconds, curves, random)
        diagnosis = Paceline::Memory::Diagnosis.new(readings, patience: 60.0, final: seconds >= budget)
        break diagnosis if seconds >= budget || (seconds >= 20 && diagnosis.outcome.to_s != "undecided")

        seconds += [seconds / 40, (budget < 40) ? budget / 40.0 : 1].max
      end
    end
  end

  # A minute of 40 requests a second, in which only the pages grow.
  def slow_soak
    readings = (0..60).map do |seconds|
      resident = 20 * MB + yield(seconds * 40)
      Paceline::Memory::Reading.new("requests" => seconds * 40, "seconds" => seconds, "workers" => [1],
        "ruby" => 0, "malloc" => 0, "arena" => 0, "resident" => resident, "pss" => resident, "others" => 0, "store" => 0)
    end
    Paceline::Memory::Diagnosis.new(readings, patience: 60.0, final: false)
  end

  # The noise is about that of a Rails app.
  def reading(seconds, curves, random)
    requests = (seconds * 100).round
    grown = Hash.new(0).merge(curves.transform_values { |curve| curve.call(requests) })
    ruby = grown[:ruby] + random.rand(40_000)
    malloc = ruby + grown[:native] + random.rand(100_000)
    arena = malloc + grown[:holes]
    resident = 100 * MB + arena + grown[:mapped] + random.rand(100_000)
    Paceline::Memory::Reading.new(
      "requests" => requests, "seconds" => seconds, "workers" => [grown[:worker]], "ruby" => ruby, "malloc" => malloc,
      "arena" => arena, "resident" => resident, "pss" => resident, "others" => grown[:others], "store" => grown[:store]
    )
  end
end
