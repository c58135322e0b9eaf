# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

class SearchTest < Minitest::Test
  LINE = Array.new(65) { |place| Paceline::History::Commit.new(place.to_s, "", 0, [], "") }

  # Experiments with made-up rounds. The block gives a place's true log ratio, and may raise.
  class MadeUpTrials
    include Properties

    Look = Struct.new(:verdict, :rounds) do
      def comparisons = self

      def primary = [self]
    end

    attr_reader :steps, :skipped

    def initialize(seed, spread: 0.015, misleading: nil, &truth)
      @random = Random.new(seed)
      @spread = spread
      @misleading = misleading
      @truth = truth
      @steps = []
      @skipped = []
    end

    def compare(kind, before, after, policy = nil)
      change = @truth.call(after) - @truth.call(before)
      change = 0.05 - change if kind == "step" && @steps.size == @misleading
      values = []
      verdict = Enumerator.produce { judge(values << Math.exp(change + @spread * gaussian(@random))) }.find { done?(_1, policy) }
      @steps << verdict.rounds if kind == "step"
      [verdict, verdict.outcome]
    end

    def skip(place, _error) = @skipped << place

    private

    def judge(values) = Paceline.judge([1.0] * values.size, values)

    def done?(verdict, policy)
      return policy.rounds_left(Look.new(verdict, verdict.rounds)).zero? if policy

      Paceline::History::UntilClear.enough?(verdict) || verdict.useful? || verdict.rounds > 40
    end
  end

  def test_it_finds_a_step_of_five_percent_wherever_it_is
    found = (1..64).map { |culprit| search(MadeUpTrials.new(culprit) { |place| step(place, culprit) }) }

    assert_equal (1..64).map { [_1 - 1, _1] }, found
  end

  def test_it_survives_any_one_misleading_step
    [1, 20, 33, 64].product([*0..7]) do |culprit, misleading|
      assert_equal [culprit - 1, culprit], search(MadeUpTrials.new(1, misleading: misleading) { |place| step(place, culprit) })
    end
  end

  def test_rounds_go_where_the_doubt_is
    calm, noisy = [0.005, 0.04].map { |spread| MadeUpTrials.new(1, spread: spread) { |place| step(place, 20) }.tap { search(_1) }.steps }

    assert_equal [2], calm.uniq
    assert_operator noisy.max, :>, 4
  end

  def test_ends_that_do_not_differ_end_it
    trials = MadeUpTrials.new(1) { 0.0 }

    assert_nil search(trials)
    assert_empty trials.steps
  end

  def test_creep_has_no_culprit
    assert_nil search(MadeUpTrials.new(1, spread: 0.005) { |place| place / 6 * 0.01 })
  end

  def test_commits_that_do_not_build_are_skipped_and_may_hide_the_culprit
    found = [20, 33].map do |culprit|
      search(MadeUpTrials.new(1) do |place|
        place.between?(31, 34) ? raise(Paceline::History::Unmeasurable.new(LINE[place], "broken")) : step(place, culprit)
      end)
    end

    assert_equal [[19, 20], [30, 35]], found
  end

  private

  def step(place, culprit) = (place >= culprit) ? 0.05 : 0.0

  def search(trials) = Paceline::History::BisectSearch.new(LINE, trials).run
end
