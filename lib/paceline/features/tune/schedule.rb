# frozen_string_literal: true

module Paceline
  module Tune
    # Shares the budget out between the search and the confirmation, and within a
    # round between booting, warming up and measuring.
    class Schedule
      # An interval needs four rounds, and is much narrower after six.
      FEWEST_ROUNDS = 4
      ROUNDS = 6

      # Of the time that is left after the survey.
      SEARCH_SHARE = 0.5

      # Seconds for one variant in one round. One user's paired requests need less time.
      SHORTEST = 0.25
      LONGEST_WARMUP = 45.0
      LONGEST_ALONE = 6.0
      LONGEST = 15.0

      # When all measuring has to be over, so that stopping and reporting fit too.
      attr_reader :deadline #: Float

      # @rbs @settings: Plan::Settings
      # @rbs @began: Float
      # @rbs @surveyed: Float
      # @rbs @overhead: Float
      # @rbs @search_end: Float
      # @rbs @turn: Float
      # @rbs @lag: Float?

      #: (Plan::Settings, Float) -> void
      def initialize(settings, began)
        @settings = settings
        @began = @surveyed = began
        @deadline = began + settings.budget - (2.0 + settings.budget * 0.015)
        @overhead = 0.0
        @search_end = deadline
        @turn = settings.budget / 2 / ROUNDS / 2
      end

      # `overhead` is the seconds of a variant's round that no budget can shorten.
      #
      #: (Float) -> void
      def begin_search(overhead)
        @overhead = overhead
        @surveyed = Clock.now
        left = deadline - Clock.now
        @turn = left * (1 - SEARCH_SHARE) / ROUNDS / 2
        @search_end = deadline - [left * (1 - SEARCH_SHARE), least_confirmation].max.to_f
      end

      # What the search has not used goes into longer rounds.
      #
      #: (Integer) -> void
      def begin_confirmation(rounds)
        @turn = (deadline - Clock.now) / rounds / 2
      end

      #: () -> Float
      def search_left = @search_end - Clock.now

      # When a search's round is given up, to leave time for the confirmation.
      # The first round may take all the time: without it, there is nothing to confirm.
      #
      #: () -> Float
      def search_deadline = @lag ? @search_end + (deadline - @search_end) / 4 : deadline

      # A round of the search took each variant this long, copies and all.
      #
      #: (Float, bool) -> void
      def learn(seconds, alone)
        @lag = [seconds - planned(alone), 0.0].max
      end

      #: () -> bool
      def time_to_confirm? = deadline - Clock.now > least_confirmation

      # The minutes of budget that would hold one round of so many variants, and a confirmation.
      #
      #: (Integer) -> Integer
      def minutes_for(variants)
        rest = 2 * [variants * variant_seconds(false), least_confirmation].max.to_f
        ([@surveyed - @began + rest, @settings.budget * 1.5].max.to_f / 60).ceil
      end

      # The survey needs a warm heap more than it needs times.
      #
      #: () -> Plan::Settings
      def survey_settings
        round_time = @settings.round_time || measuring(true) / 2
        settings(1, Seed.derive(@settings.seed, "survey")).with(round_time: round_time)
      end

      # What one variant is expected to take in a round.
      #
      #: (bool) -> Float
      def variant_seconds(alone) = planned(alone) + @lag.to_f

      # The time for a warm-up follows from the budget, so the budget is set to give that time.
      #
      #: (Integer, Integer, ?alone: bool) -> Plan::Settings
      def settings(variants, seed, alone: false)
        load = alone ? {users: 1, rate: nil} : {} #: Hash[Symbol, Integer?]
        budget = Experiment::RoundTime.budget_for(warmup * variants, @overhead * variants)
        @settings.with(seed: seed, round_time: measuring(alone), budget: budget, **load)
      end

      private

      #: (bool) -> Float
      def planned(alone) = @overhead + (@settings.warmup ? 0.0 : warmup * 1.1) + measuring(alone)

      # With one round to spare, as rounds differ.
      #
      #: () -> Float
      def least_confirmation = (FEWEST_ROUNDS + 1) * 2 * (@overhead + 2 * SHORTEST)

      #: () -> Float
      def warmup = ((@turn - @overhead) * 0.4).clamp(SHORTEST, LONGEST_WARMUP)

      #: (bool) -> Float
      def measuring(alone)
        longest = (alone || !@settings.concurrent?) ? LONGEST_ALONE : LONGEST
        share = alone ? 0.4 : 0.55
        @settings.round_time || ((@turn - @overhead) * share).clamp(SHORTEST, longest)
      end
    end
  end
end
