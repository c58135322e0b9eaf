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

      attr_reader :effects #: Hash[String, Float]

      #: (Array[Pair]) -> void
      def initialize(pairs)
        names = pairs.flat_map { |pair| (pair.before | pair.after) - (pair.before & pair.after) }
        @effects = names.to_h { |name| [name, 0.0] }
        rows = effects.keys.to_h { |name| [name, pairs.reject { |pair| sign(pair, name).zero? }] }
        SWEEPS.times { rows.each { |name, own| refit(name, own) } }
      end

      # The figure with these changes, as a multiple of that with none.
      #
      #: (Array[String]) -> Float
      def ratio(names) = Math.exp(sum(names))

      private

      #: (Array[String]) -> Float
      def sum(names) = names.sum(0.0) { |name| effects.fetch(name, 0.0) }

      #: (Pair, String) -> Integer
      def sign(pair, name) = pair.after.count(name) - pair.before.count(name)

      #: (String, Array[Pair]) -> void
      def refit(name, pairs)
        effects[name] = 0.0
        unexplained = pairs.sum(0.0) do |pair|
          residual = pair.log_ratio - sum(pair.after) + sum(pair.before)
          residual * pair.weight * sign(pair, name)
        end
        effects[name] = unexplained / (pairs.sum(0.0, &:weight) + RIDGE)
      end
    end
  end
end
