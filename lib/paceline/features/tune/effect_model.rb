# frozen_string_literal: true

module Paceline
  module Tune
    # What each change does to one figure, fitted by least squares to all pairs of
    # variants that were measured together. Effects add up on the scale of logs, so
    # a few boots say something about every combination.
    class EffectModel
      # The changes of two variants, the log of the ratio of their figures, and its weight.
      Pair = Struct.new(
        :before, #: Array[String]
        :after, #: Array[String]
        :log_ratio, #: Float
        :weight #: Float
      )

      SWEEPS = 300

      # Changes that were only ever tried together share their effect.
      RIDGE = 0.001

      # The noise of a pair of weight 1. A few repeated pairs can agree by chance, so this counts
      # as so many more of them.
      USUAL_NOISE = 0.03
      USUAL_PAIRS = 2

      attr_reader :effects #: Hash[String, Float]

      # @rbs @pairs: Array[Pair]
      # @rbs @overlaps: Hash[String, Hash[String, Float]]

      #: (Array[Pair]) -> void
      def initialize(pairs)
        @pairs = pairs
        names = pairs.flat_map { (_1.before | _1.after) - (_1.before & _1.after) }.uniq
        @overlaps = names.to_h do |name|
          [name, names.to_h { |other| [other, weighed(name) { |pair| sign(pair, other) }] }]
        end
        @effects = solve(names.to_h { |name| [name, weighed(name, &:log_ratio)] })
      end

      # The figure with these changes, as a multiple of that with none.
      #
      #: (Array[String]) -> Float
      def ratio(names) = Math.exp(sum(names))

      # The standard error of the log of the ratio between two sets of changes.
      #
      #: (Array[String], Array[String]) -> Float
      def error(before, after)
        signs = effects.to_h { |name, _| [name, (after.count(name) - before.count(name)).to_f] }
        noise * Math.sqrt(solve(signs).sum(0.0) { |name, value| value * signs.fetch(name) })
      end

      private

      #: (Array[String]) -> Float
      def sum(names) = names.sum(0.0) { |name| effects.fetch(name, 0.0) }

      #: (Pair, String) -> Float
      def sign(pair, name) = (pair.after.count(name) - pair.before.count(name)).to_f

      # The weighted sum of a value over the pairs that differ in this change.
      #
      #: (String) { (Pair) -> Float } -> Float
      def weighed(name) = @pairs.sum(0.0) { |pair| pair.weight * sign(pair, name) * yield(pair) }

      # Solves the normal equations by the Gauss-Seidel method.
      #
      #: (Hash[String, Float]) -> Hash[String, Float]
      def solve(targets)
        values = targets.transform_values { 0.0 }
        SWEEPS.times do
          @overlaps.each do |name, row|
            values[name] = 0.0
            explained = row.sum(0.0) { |other, overlap| overlap * values.fetch(other) }
            values[name] = (targets.fetch(name) - explained) / (row.fetch(name) + RIDGE)
          end
        end
        values
      end

      #: () -> Float
      def noise
        squares = @pairs.sum(USUAL_NOISE * USUAL_NOISE * USUAL_PAIRS) do |pair|
          residual = pair.log_ratio - sum(pair.after) + sum(pair.before)
          pair.weight * residual * residual
        end
        repeats = [@pairs.size - effects.size, 0].max.to_i
        Math.sqrt(squares / (repeats + USUAL_PAIRS))
      end
    end
  end
end
