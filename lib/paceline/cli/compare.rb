# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline compare`: variants of an app against the first.
    class Compare < Measure
      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "compare [APP]", "Judge variants of an app"
        thor.long_desc <<~TEXT, wrap: false
          Boots the app in APP (default: here) under each variant, sends the same
          requests to all, and judges each against the first.

          Knobs: #{Knobs::Knob.names.join(", ")}.

            paceline compare --vary jit=off,yjit --path /issues --path /issues/17
            paceline compare --variant old:dir=../main --variant new:dir=.
        TEXT
        Flags.variants(thor)
        Flags.experiment(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        super
        return if @plan.variants.size > 1

        raise InputError, "There is nothing to compare: that makes one variant. " \
          "Give two, as in --vary jit=off,yjit, or measure one with `paceline bench`."
      end

      private

      #: () -> String
      def name = "compare"

      #: () -> bool
      def single? = false

      #: (Experiment::Budget) -> Experiment::UntilDecided
      def default_policy(budget) = Experiment::UntilDecided.new(budget)
    end
  end
end
