# frozen_string_literal: true

require "test_helper"
require_relative "../helpers/experiments"
require_relative "made_up_workshop"

# The real search, loop and run folder, on apps whose truth is known.
class TuneSearchTest < Minitest::Test
  include Experiments

  Tune = Paceline::Tune
  HELD = %w[jit=off allocator=glibc].freeze
  HEAP = "env.RUBY_GC_MALLOC_LIMIT"

  def test_changes_that_help_are_combined_confirmed_and_credited
    found = tune { |knobs| {ms: 1000.0 * (knobs[HEAP] ? 0.9 : 1) * ((knobs["threads"] == "1") ? 0.8 : 1), mb: 100.0} }

    assert_equal ["gain", "gc=heap x2 + threads=1"], found["tune"].values_at("outcome", "winner")
    assert_in_delta 1 / 0.72 - 1, found["comparisons"].first["change"], 0.01
    assert_equal [0.11, 0.25], found["tune"]["contributions"].map { |one| one["change"].round(2) }
    assert_equal "threads 1, 1", found.dig("tune", "snippets", "config/puma.rb")
    assert_includes rendered("text"), "Paste both"
    assert_match(/Expect a peak of [\d.]+ MB, against 100 MB now/, found["answer"].last)
    assert_match(/On fresh rounds, tuned serves 39% more requests/, found["answer"].join)
  end

  def test_the_luck_of_the_search_claims_no_gain
    found = tune { |knobs, name| {ms: (knobs[HEAP] && name != "tuned") ? 700.0 : 1000.0, mb: 100.0} }

    assert_equal ["keep", "gc=heap x2", nil, {}], found["tune"].values_at("outcome", "winner", "recommended", "snippets")
    assert_match(/\AKeep what you have/, found["answer"].first)
  end

  def test_where_nothing_helps_there_is_nothing_to_confirm
    found = tune { {ms: 1000.0, mb: 100.0} }

    assert_equal ["keep", nil], found["tune"].values_at("outcome", "winner")
    assert_empty found["comparisons"]
    %w[text markdown json html].each { |format| assert_includes rendered(format), "Keep what you have" }
  end

  def test_a_faster_heap_that_leaves_no_headroom_is_passed_over
    found = tune(memory: "200MB") { |knobs| heaps(knobs, 1 => [1000.0, 100.0], 2 => [900.0, 150.0], 4 => [700.0, 190.0], 8 => [600.0, 400.0]) }

    assert_equal ["gain", "gc=heap x2"], found["tune"].values_at("outcome", "winner")
    assert_includes rendered("html"), "Speed against memory"
  end

  def test_a_winner_that_outgrows_the_limit_on_fresh_rounds_makes_way
    found = tune(memory: "200MB") do |knobs, name|
      heaps(knobs, 1 => [1000.0, 100.0], 2 => [900.0, 120.0], 4 => [700.0, (name == "tuned") ? 190.0 : 150.0], 8 => [1000.0, 400.0])
    end

    assert_equal ["gain", 120.0], [found.dig("tune", "outcome"), found.dig("tune", "recommended", "peak_mb")]
    assert_in_delta 1 / 0.9 - 1, found["comparisons"].first["change"], 0.01
  end

  def test_settings_that_only_keep_the_limit_claim_no_gain
    found = tune(memory: "200MB") { |knobs| (knobs["threads"] == "1") ? {ms: 1100.0, mb: 150.0} : {ms: 1000.0, mb: 250.0} }

    assert_equal %w[fits threads=1], found["tune"].values_at("outcome", "winner")
    assert_match(/No gain is claimed/, found["answer"].first)
  end

  def test_a_limit_that_nothing_meets_is_told_with_the_smallest
    found = tune(memory: "50MB") { |knobs| {ms: 1000.0, mb: (knobs["threads"] == "1") ? 80.0 : 100.0} }

    assert_equal ["unmet", 80.0, nil], found["tune"].values_at("outcome", "smallest_mb", "recommended")
  end

  def test_memory_is_saved_only_as_far_as_the_time_allows
    truth = proc { |knobs| {"1" => {ms: 1500.0, mb: 60.0}, "2" => {ms: 1050.0, mb: 80.0}}.fetch(knobs["threads"], {ms: 1000.0, mb: 100.0}) }

    assert_equal "threads=2", tune(goal: "memory", &truth).dig("tune", "winner")
    assert_equal "threads=1", tune(goal: "memory", slo: ["p99=2s"], &truth).dig("tune", "winner")
  end

  def test_a_candidate_whose_requests_fail_is_dropped
    found = tune { |knobs|
      {ms: if knobs["threads"] == "1"
             {ms: 1.0, status: 500}
           else
             1000.0 * (knobs[HEAP] ? 0.9 : 1)
           end, mb: 100.0}
    }

    assert_equal ["gain", "gc=heap x2"], found["tune"].values_at("outcome", "winner")
    assert_match(/threads=1.*status 500/, found.dig("tune", "dropped", 0, "message"))
  end

  def test_a_candidate_with_empty_pages_makes_way_for_a_sound_one
    found = tune do |knobs|
      sound = 1000.0 * (knobs[HEAP] ? 0.9 : 1)
      {ms: (knobs["threads"] == "1") ? {ms: 500.0, body: ""} : sound, mb: 100.0}
    end

    assert_equal ["gain", "gc=heap x2"], found["tune"].values_at("outcome", "winner")
    assert_match(/threads=1.*empty bodies/, found.dig("tune", "dropped", 0, "message"))
  end

  def test_a_winner_that_falls_behind_as_it_runs_makes_way
    found = tune(users: "1") do |knobs, name, _, served|
      heaps(knobs, 1 => [1000.0, 100.0], 2 => [900.0, 100.0], 4 => [1000.0, 100.0], 8 => [(name == "tuned" && served > 6) ? 1050.0 : 700.0, 100.0])
    end

    assert_equal ["gain", "gc=heap x2"], found["tune"].values_at("outcome", "winner")
    assert_match(/heap x8.*gain ends after about \d+ requests/, found.dig("tune", "dropped", 0).values.join)
  end

  def test_a_heap_that_falls_behind_is_not_confirmed_again_beside_other_changes
    found = tune(users: "1", held: %w[jit=off]) do |knobs, name, _, served|
      old = name == "tuned" && served > 6
      ms = heaps(knobs, 1 => [1000.0], 2 => [900.0], 4 => [1000.0], 8 => [old ? 1150.0 : 600.0])[:ms]
      {ms: ms * (knobs["allocator"] ? 0.97 : 1), mb: 100.0}
    end

    assert_match(/\Aallocator=\w+ \+ gc=heap x2\z/, found.dig("tune", "winner"))
    assert_equal 1, found.dig("tune", "dropped").size
  end

  def test_a_setting_whose_first_round_was_unlucky_gets_another
    ms = {"jemalloc" => 980.0, "tcmalloc" => 940.0, "mimalloc" => 980.0}
    first = {"allocator=jemalloc" => 0.97, "allocator=tcmalloc" => 1.03}
    found = tune(users: "1", held: %w[jit=off]) do |knobs, name|
      luck = Dir.glob("run*/search/*", base: tmp).one? ? first.fetch(name, 1) : 1
      {ms: ms.fetch(knobs["allocator"], 1000.0) * luck, mb: 100.0}
    end

    assert_equal ["gain", "allocator=tcmalloc"], found["tune"].values_at("outcome", "winner")
  end

  def test_a_change_that_one_round_flattered_by_far_is_given_up
    found = tune(users: "1", held: %w[jit=off]) do |knobs, name|
      luck = (name.end_with?("x8") && Dir.glob("run*/search/*", base: tmp).size == 2) ? 0.88 : 1
      ms = heaps(knobs, 1 => [1000.0], 2 => [1000.0], 4 => [1000.0], 8 => [1020.0])[:ms]
      {ms: ms * luck * (knobs["allocator"] ? 0.9 : 1), mb: name.end_with?("x8") ? 300.0 : 100.0}
    end

    assert_equal "gain", found.dig("tune", "outcome")
    refute_includes found.dig("tune", "winner"), "x8"
  end

  def test_a_clear_winner_is_measured_again_only_once
    tune(users: "1") { |knobs| heaps(knobs, 1 => [1000.0, 100.0], 2 => [900.0, 100.0], 4 => [800.0, 100.0], 8 => [700.0, 100.0]) }

    assert_equal 2, @result.trials.runs.size
  end

  def test_broken_pages_are_not_recommended_to_keep_a_limit
    found = tune(memory: "200MB") do |knobs, name|
      reply = (name == "tuned") ? {ms: 1000.0, body: ""} : 1000.0
      {ms: reply, mb: (knobs["threads"] == "1") ? 150.0 : 250.0}
    end

    assert_equal ["unmet", nil, {}], found["tune"].values_at("outcome", "recommended", "snippets")
    assert_match(/empty bodies/, found.dig("tune", "dropped", 0, "message"))
  end

  def test_broken_pages_are_not_recommended_when_the_budget_ends_the_confirmation
    found = tune(memory: "200MB") do |knobs, name, round|
      ms = (round > 1) ? 1e7 : 1000.0
      reply = (name == "tuned") ? {ms: ms, body: ""} : 1000.0
      {ms: reply, mb: (knobs["threads"] == "1") ? 150.0 : 250.0}
    end

    assert_equal ["unmet", "threads=1", nil], found["tune"].values_at("outcome", "winner", "recommended")
    assert_match(/empty bodies/, found["answer"].join)
  end

  def test_a_small_budget_is_kept_and_still_confirms
    found = tune(budget: "110s") { |knobs| {ms: 200.0 * (knobs[HEAP] ? 0.8 : 1), mb: 100.0} }

    assert_operator @workshop.time.now, :<=, 110
    assert_equal "gain", found.dig("tune", "outcome")
    refute_empty found.dig("tune", "untried")
  end

  def test_a_budget_that_holds_no_search_is_refused
    truth = proc { |knobs| {ms: 200.0 * (knobs[HEAP] ? 0.8 : 1), mb: 100.0} }
    advised = assert_raises(Paceline::InputError) { tune(budget: "30s", &truth) }.message[/Raise --budget to (\d+m)/, 1]

    assert_equal "gain", tune(budget: advised, &truth).dig("tune", "outcome")
  end

  def test_a_winner_without_a_verdict_is_not_called_useless
    found = tune(rounds: "2") { |knobs| {ms: 1000.0 * (knobs[HEAP] ? 0.8 : 1), mb: 100.0} }

    assert_equal "keep", found.dig("tune", "outcome")
    assert_match(/for now.*has no verdict yet. Raise --rounds/, found["answer"].first)
  end

  def test_a_limit_is_not_called_out_of_reach_when_only_the_time_to_confirm_was_lacking
    found = tune(memory: "200MB") do |knobs, name|
      {ms: (name == "tuned") ? 1e7 : 1000.0, mb: (knobs["threads"] == "1") ? 150.0 : 250.0}
    end

    assert_match(/no time to confirm threads=1, which may keep the limits/, found["answer"].first)
    assert_equal "Raise --budget.", @result.advice.remedy
  end

  def test_the_table_marks_what_misses_the_slo
    tune(slo: ["p99=5ms"]) { {ms: 1000.0, mb: 100.0} }

    assert_match(/^present .* misses the --slo$/, rendered("text"))
  end

  private

  def rendered(format) = StringIO.new.tap { |io| Paceline::Report::Formats.write(format, @result, io) }.string

  def heaps(knobs, figures) = %i[ms mb].zip(figures.fetch([knobs[HEAP].to_i >> 24, 1].max)).to_h

  # Candidates' rounds differ a little, as ties are not believed soon.
  def tune(budget: "30m", rounds: nil, users: "4", held: HELD, **flags, &truth)
    goal = Tune::Goal.read(flags.fetch(:goal, "throughput"), **flags.slice(:memory, :slo))
    planned = plan(single: true, budget: budget, users: users, seed: "1", warmup: "2", set: held, metric: goal.metric.name, **{rounds: rounds}.compact)
    @workshop = MadeUpWorkshop.new(planned) do |knobs, name, round, served|
      wobble = (name == "present") ? 1 + 0.001 * (-1)**round : 1
      truth.call(knobs, name, round, served).transform_values { |value| value.is_a?(Float) ? value * wobble : value }
    end
    session = Paceline::Session.new(planned, out: Dir.mktmpdir("run", tmp))
    session.run do
      session.begin("tune", planned.to_h([Tune::Candidate.new.variant(planned.variants.first)]))
      lab = Tune::Experiments.new(@workshop, Tune::SearchStore.new(session, goal), Tune::Schedule.new(planned.settings, 0.0))
      on_a_calm_machine(@workshop.time) { Tune::Search.new(lab).run }
    end
    (@result = session.result).to_h
  end
end
