# frozen_string_literal: true

module Paceline
  module Growth
    # Judges how a time grows with the data: :flat, :linear or :worse. It is :grows if the rounds
    # cannot tell the last two apart, and :undecided if they cannot tell whether it grows.
    class Shape
      # Flat is less than the size to this power, which is 12% for ten times the data.
      # That leaves room for the deeper index of a larger table.
      FLAT = 0.05

      # Worse is more than the size to this power: halfway between linear and quadratic.
      STEEP = 1.5

      # The questions that it asks of the judge.
      QUESTIONS = 2

      # @rbs @factors: Array[Integer]
      # @rbs @judge: Stats::Judge

      # There are three or more factors, the smallest first.
      #
      #: (Array[Integer], Stats::Judge) -> void
      def initialize(factors, judge)
        @factors = factors
        @judge = judge
      end

      # Each round has a time for each factor.
      #
      #: (Array[Array[Float]]) -> Symbol
      def of(rounds)
        return :undecided if rounds.empty?

        allowed = @factors.fetch(-1).fdiv(@factors.fetch(0))**FLAT
        case side(rounds, -1) { |times| times.fetch(0) * allowed }
        when :below then :flat
        when :above then steepness(rounds)
        else :undecided
        end
      end

      private

      # Draws the steep curve through the first time and the last. A steeper one passes below it.
      # A difference of two times is never a divisor, as noise can bring it near zero.
      #
      #: (Array[Array[Float]]) -> Symbol
      def steepness(rounds)
        share = (steep_at(-2) - steep_at(0)) / (steep_at(-1) - steep_at(0))
        case side(rounds, -2) { |times| times.fetch(0) * (1 - share) + times.fetch(-1) * share }
        when :below then :worse
        when :above then :linear
        else :grows
        end
      end

      #: (Integer) -> Float
      def steep_at(index) = @factors.fetch(index).to_f**STEEP

      # On which side of the block's value the time at `index` is shown to lie.
      #
      #: (Array[Array[Float]], Integer) { (Array[Float]) -> Float } -> Symbol?
      def side(rounds, index, &bound)
        verdict = @judge.paired(rounds.map(&bound), rounds.map { |times| times.fetch(index) })
        return :above if verdict.low&.positive?

        :below if verdict.high&.negative?
      end
    end
  end
end
