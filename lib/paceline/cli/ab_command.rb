# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline ab`: commands or workers against the first.
    class AbCommand < Measure
      include Gating

      # @rbs @texts: Array[String]

      #: () -> bool
      def self.many? = true

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "ab 'CMD A' 'CMD B' [...]", "Judge commands"
        thor.long_desc <<~TEXT, wrap: false
          Runs the commands by turns, and judges each against the first.
          Knobs: #{Plan::Commands::KNOBS.join(", ").sub("env", "env.NAME")}.

            paceline ab 'ruby old.rb' 'ruby new.rb' --same-output
            paceline ab 'ruby game.rb' --vary jit=off,yjit --extract 'fps: ([\\d.]+)' --higher-is-better
        TEXT
        Flags.variants(thor)
        Flags.set(thor)
        thor.option :config, banner: "FILE", desc: "A config file to take variants and budgets from"
        thor.option :name, repeatable: true, banner: "NAME", desc: "A name for each command, in their order"
        thor.option :build, banner: "CMD", desc: "Run once in each checkout, before measuring"
        thor.option :setup, banner: "CMD", desc: "The same as --build, under hyperfine's name"
        thor.option :prepare, repeatable: true, banner: "CMD", desc: "Run before each run, untimed; once, or once for each command"
        thor.option :warmup, banner: "N", desc: "Untimed runs at the start (default 1); for workers, batches in each round"
        thor.option :shell, banner: "none|SHELL", desc: "The shell (default: none, or sh if a command needs one)"
        thor.option :timeout, banner: "10m", desc: "A run that takes longer has failed (for a worker's batch: 30s)"
        Flags.extract(thor)
        thor.option :same_output, type: :boolean, desc: "Fail unless every run prints the same"
        thor.option :worker, type: :boolean, desc: "The commands are long-lived workers that speak ABProf's protocol"
        thor.option :iterations, banner: "N", desc: "Iterations in a worker's batch (default: automatic)"
        Flags.settings(thor, %w[rounds budget round_time margin confidence seed metric])
        Gating.declare(thor)
        Fleet::Flags.declare(thor)
        Flags.output(thor)
      end

      #: (Array[String], Hash[String, untyped]) -> void
      def initialize(texts, flags)
        raise InputError, "Name what to measure, as in: paceline ab 'ruby old.rb' 'ruby new.rb'." if texts.empty?

        @texts = texts
        super(nil, flags)
      end

      private

      #: () -> String
      def name = "ab"

      #: (String?) -> Plan::Experiment
      def read_plan(_dir) = Plan::Commands.new(@texts, @flags)

      #: (Experiment::Budget) -> Experiment::Runner::_Policy
      def default_policy(budget)
        (@plan.variants.size > 1) ? Experiment::UntilDecided.new(budget) : Experiment::FixedRounds.new(10, budget)
      end

      # Only a worker's first answer tells whether it times itself.
      #
      #: (untyped, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer)
        subjects = super
        reporting, timed = workshop.subjects.grep(Subjects::Worker).partition(&:reports)
        if reporting.any? && timed.any?
          raise Error, "#{reporting.first.name} answers with values and #{timed.first.name} with OK, which cannot be compared. Use one style."
        end
        raise Error, "The workers answer with OK, so there is no value to judge. Judge their time." if timed.any? && judges_values?

        judge_values(workshop, writer) if reporting.any? && !@flags["metric"]
        subjects
      end

      #: () -> bool
      def judges_values? = %w[value score].include?(@plan.settings.metric)

      #: (untyped, Run::Writer) -> void
      def judge_values(workshop, writer)
        plan = stored_plan(workshop.subjects.map(&:variant))
        writer.amend("plan" => plan.merge("settings" => plan.fetch("settings").merge("metric" => workshop.plan.reported)))
      end
    end
  end
end
