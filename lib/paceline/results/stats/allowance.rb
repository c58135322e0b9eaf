# frozen_string_literal: true

module Paceline
  module Stats
    # What an interval must allow for, beside the spread of the rounds.
    class Allowance
      # The allowance for lumps, in standard errors. It is above 2, as the run may stop at any look.
      LUMP_ERRORS = 2.5

      # A gap between long turns and a shared core counts from so many standard errors on.
      GAP_ERRORS = 3

      # For each round, the part of its log ratio that comes from a rare event of known cost, such
      # as a major GC that only one variant had. Zero in most rounds.
      attr_reader :lumps #: Array[Float]

      # The true difference may be this many times the measured one, or as many times smaller.
      attr_reader :stretch #: Float

      # The part of the log ratio that long turns show and a shared core misses.
      attr_reader :missed #: Float

      # That part, from each round's gap and its standard error. Zero if chance explains the gaps.
      #
      #: (Array[[Float, Float]]) -> Float
      def self.missed(gaps)
        return 0.0 if gaps.size < 2

        sizes = gaps.map(&:first)
        within = Math.sqrt(Summary.mean(gaps.map { |_, error| error * error }))
        error = [within, Summary.spread(sizes)].max / Math.sqrt(gaps.size)
        mean = Summary.mean(sizes)
        (mean.abs > GAP_ERRORS * error) ? mean : 0.0
      end

      #: (?lumps: Array[Float], ?stretch: Float, ?missed: Float) -> void
      def initialize(lumps: [], stretch: 1.0, missed: 0.0)
        @missed = missed
        @lumps = lumps
        @stretch = stretch
        freeze
      end

      NONE = new #: Allowance

      # Gives every round an equal part of the lumps, so the mean stays as it is. Returns those
      # ratios, and the allowance for them. Lumps that explain nothing are left where they are.
      #
      #: (Array[Float]) -> [Array[Float], Allowance]
      def even_out(ratios)
        own = lumps.first(ratios.size)
        part = own.sum(0.0) / ratios.size #: Float
        even = ratios.zip(own).map { |ratio, lump| ratio - lump.to_f + part }
        helps = Summary.spread(even) < Summary.spread(ratios)
        allowance = Allowance.new(lumps: helps ? own : [], stretch: stretch, missed: missed)
        [helps ? even : ratios, allowance]
      end

      # How far the lumps' mean may be from the truth after so many rounds. It takes their size
      # and not their spread, as chance could have given each of them to the other variant.
      #
      #: (Integer) -> Float
      def radius(rounds)
        return 0.0 if lumps.empty?

        LUMP_ERRORS * Math.sqrt(Summary.mean(lumps.map { |lump| lump * lump }) / rounds)
      end

      # The ends of an interval of log ratios, moved apart by the stretch and by what is missed.
      #
      #: (Float, Float) -> [Float, Float]
      def widen(low, high)
        [[*ends(low), low + missed].min.to_f, [*ends(high), high + missed].max.to_f]
      end

      private

      # What is stretched is the slower variant's extra time, and not its whole time.
      #
      #: (Float) -> Array[Float]
      def ends(ratio)
        return [ratio] if stretch == 1

        extra = Math.exp(ratio.abs) - 1
        sizes = [extra / stretch, extra * stretch].map { Math.log(1 + _1) }
        ratio.negative? ? sizes.map(&:-@) : sizes
      end
    end
  end
end
