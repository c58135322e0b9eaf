# frozen_string_literal: true

module Paceline
  module CLI
    # Makes a gate of a command that measures, when its flags ask for one.
    #
    # @rbs module-self Measure
    module Gating
      FLAGS = %w[fail_if_slower gate strict].freeze #: Array[String]

      # @rbs @rules: Ci::GateRules?

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.option :fail_if_slower, banner: "3%", desc: "Exit 1 if the interval shows a slowdown beyond this, or beyond `budgets:`"
        thor.option :gate, type: :boolean, desc: "The same, with only the limits of `budgets:` in paceline.yml"
        thor.option :strict, type: :boolean, desc: "Exit 1 also if the gate is undecided"
      end

      #: () -> void
      def run
        @rules = read_rules
        super
        gate = @result&.then { |result| Ci::GateSection.of(result) }
        return if gate.nil? || gate.passes?

        raise (gate.outcome == :void) ? Error : Ci::GateFailed, gate.sentence
      end

      private

      #: () -> Ci::GateRules?
      def read_rules
        unless FLAGS.any? { |flag| @flags[flag] }
          @progress.say("`budgets:` is not checked in this run. Add --gate for that.") if @plan.keys["budgets"]
          return
        end
        return Ci::GateRules.new(@plan, @flags) if @plan.variants.size > 1

        raise InputError, "A gate needs something to compare with. Give two variants, as in --vary ref=main,HEAD."
      end

      #: () -> bool
      def until_settled? = !@rules.nil? && !@plan.settings.rounds

      #: () -> Experiment::Runner::_Policy
      def stopping_policy = until_settled? ? Ci::GatePolicy.new(Experiment::Budget.new(@plan.settings.budget)) : super

      # Twelve rounds give as narrow an interval as six that each measure three times as long,
      # and a gate wants no more than the side of its limit.
      #
      #: () -> Plan::Settings
      def round_settings = until_settled? ? super.with("brief_rounds" => true) : super

      # A run that is resumed keeps its limits: to choose them with the data in sight would break the interval.
      #
      #: (Array[Plan::Variant]) -> Run::Writer
      def begin_run(measured)
        super.tap { |writer| @rules&.then { |rules| writer.amend("gate" => writer.head["gate"] || rules.to_h) } }
      end

      # Counts come first: they are quick, and may settle the matter.
      #
      #: (Array[Experiment::Subject::_Api], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy)
        counted = @rules&.limits.to_a.select(&:counted?).map(&:metric).uniq
        counted.each { |metric| Ci::Counts.new(writer.dir, metric).take(@plan, subjects, @progress) }
        super
      end
    end
  end
end
