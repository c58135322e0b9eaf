# frozen_string_literal: true

module Paceline
  module Stats
    # A change, its interval and an outcome. A change is variant / baseline - 1.
    class Verdict
      # A few rounds tend to miss the far end of a long tail, and the true change then lies
      # on that side. So that side of the interval grows by this share for each unit of skew.
      REACH = 0.5

      # An undecided interval that is wider than this, such as -30% to +30%, helps nobody.
      WIDEST_TELLING = 0.5

      attr_reader :change #: Float

      # The interval's ends, or nil while it is unbounded.
      attr_reader :low #: Float?
      attr_reader :high #: Float?

      attr_reader :rounds #: Integer

      # The standard deviation of the rounds' log ratios.
      attr_reader :spread #: Float
      attr_reader :skew #: Float
      attr_reader :allowance #: Allowance

      # @rbs @margin: Float
      # @rbs @higher_is_better: bool
      # @rbs @half_noise: Float

      # `centre` and `radius` are on the scale of log ratios.
      #
      #: (centre: Float, radius: Float, rounds: Integer, spread: Float, margin: Float,
      #    higher_is_better: bool, ?skew: Float, ?allowance: Allowance) -> void
      def initialize(centre:, radius:, rounds:, spread:, margin:, higher_is_better:, skew: 0.0,
        allowance: Allowance::NONE)
        below = radius * (1 + REACH * [-skew, 0.0].max)
        above = radius * (1 + REACH * [skew, 0.0].max)
        from, to = allowance.widen(centre - below, centre + above)
        bounded = Math.exp(to).finite?
        @change = Math.exp(centre) - 1
        @low = (Math.exp(from) - 1 if bounded)
        @high = (Math.exp(to) - 1 if bounded)
        @rounds = rounds
        @spread = spread
        @skew = skew
        @allowance = allowance
        @half_noise = (Math.exp(centre + above) - Math.exp(centre - below)) / 2
        @margin = margin
        @higher_is_better = higher_is_better
        freeze
      end

      #: () -> Symbol
      def outcome
        from = low
        to = high
        return :undecided unless from && to
        return :same if from >= -@margin && to <= @margin
        return :undecided if 0.0.between?(from, to)

        (change.positive? == @higher_is_better) ? :better : :worse
      end

      # True if it has no interval, or an undecided one that is too wide to say anything.
      #
      #: () -> bool
      def vague? = outcome == :undecided && (low.nil? || high.to_f - low.to_f > WIDEST_TELLING)

      # True if it is decided, with an interval narrow enough to act on. The allowance's stretch
      # does not count, as more rounds do not narrow it.
      #
      #: () -> bool
      def useful? = outcome != :undecided && @half_noise <= [@margin, change.abs / 4].max
    end
  end
end
