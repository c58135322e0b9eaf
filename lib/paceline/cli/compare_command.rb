# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline compare`: variants of an app against the first.
    class CompareCommand < Measure
      include Gating

      # @rbs @workshop: untyped
      # @rbs @explain_rounds: Integer?

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "compare [APP]", "Judge variants of an app"
        thor.long_desc <<~TEXT, wrap: false
          Boots the app in APP (default: here) under each variant, sends the same
          requests to all, and judges each against the first.

          Knobs: #{Knobs::Knob.names.join(", ")}.

            paceline compare --vary jit=off,yjit --path /issues --path /issues/17
            paceline compare --variant old:dir=../main --variant new:dir=.
            paceline compare --vary ref=main,HEAD --explain
        TEXT
        Flags.variants(thor)
        Flags.experiment(thor)
        Flags.settings(thor, %w[slow_clients])
        Gating.declare(thor)
        Fleet::Flags.declare(thor)
        thor.option :explain, type: :boolean, desc: "Then profile the variants, and say which parts, methods and queries changed"
        thor.option :explain_rounds, banner: "N", desc: "Explain in exactly N rounds (default: 6 to 12)"
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        super
        @explain_rounds = @flags["explain_rounds"]&.then { |text| InputError.about("--explain-rounds") { Quantity.count(text, 1..999) } }
        if elsewhere? && (@flags["explain"] || @explain_rounds)
          raise InputError, "--explain needs all its rounds on this machine. Run it without --shard and --on."
        end
        if @plan.settings.slow_clients.positive? && !@plan.settings.rate
          raise InputError, "--slow-clients goes with --rate here, as a turn of --users can end before one slow request does. Add a rate."
        end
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

      #: () -> bool
      def elsewhere? = !!(@flags["shard"] || @flags["on"])

      #: () -> Plan::Settings
      def round_settings = (elsewhere? || @flags["node"]) ? super : super.with("old_boots" => true)

      # Whether to profile, given the result of the timed rounds.
      #
      #: (Report::Result) -> bool
      def explain?(result) = !!(@flags["explain"] || @explain_rounds)

      #: (untyped, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer)
        @workshop = workshop
        super
      end

      # Of a matrix, those are explained that the report shows in detail.
      #
      #: (Array[Experiment::Subject::_Api], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy)
        super
        result = Report::Result.new(Run::Folder.new(writer.dir))
        return if elsewhere? || !explain?(result)

        best = Report::Ranking.new(result).leaders
        chosen = [0, *best.sort].map { |index| subjects.fetch(index) }
        Profile::ExplainRounds.new(@workshop, chosen, writer, @progress).run(@explain_rounds)
      end
    end
  end
end
