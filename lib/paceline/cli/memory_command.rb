# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline memory`: one long round, which soaks the app.
    class MemoryCommand < Measure
      BUDGET = "5m"
      SETTINGS = %w[users warmup confidence seed timeout allow_errors].freeze #: Array[String]

      # The seconds between two words on how it is going.
      NEWS = 10.0

      # @rbs @told_at: Float?

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "memory [APP]", "Soak an app, and say whether it leaks"
        thor.long_desc <<~TEXT, wrap: false
          Loads the app until it can tell whether memory is steady, warming or leaking.
          Names the endpoint and the lines of a leak, and profiles the GC.

            paceline memory
            paceline memory --path /reports --users 8 --budget 20m
        TEXT
        Flags.app(thor)
        thor.option :budget, banner: BUDGET, desc: "The longest that it may take; growth is a leak after a fifth of it, or a minute"
        thor.option :requests, banner: "N", desc: "Soak for N requests, and judge only then"
        Flags.settings(thor, SETTINGS)
        Flags.output(thor)
      end

      private

      #: () -> String
      def name = "memory"

      #: (String?) -> Plan::Experiment
      def read_plan(app)
        unless Host::ProcFs.available?
          raise Error, "`paceline memory` needs Linux's /proc. Run it in a Linux container, or use `paceline watch`."
        end

        plan = Plan::Experiment.new(app, @flags, single: true)
        (@flags["budget"] || plan.keys["budget"]) ? plan : Plan::Experiment.new(app, @flags.merge("budget" => BUDGET), single: true)
      end

      #: () -> Experiment::Runner::_Policy
      def stopping_policy = Experiment::FixedRounds.new(1)

      #: (Subjects::AppWorkshop, Run::Writer) -> Array[Experiment::Subject]
      def prepare(workshop, writer)
        notebook = Memory::Notebook.new({}, @plan.settings.confidence) do |values|
          writer.amend("soak" => values)
          tell(values["readings"]&.last)
        end
        workshop.subjects.map { |app| Memory::Soak.new(app, @plan, notebook).tap(&:prepare) }
      end

      #: (Array[Experiment::Subject], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy)
        Experiment::Runner.new(subjects, @plan.settings, writer, @progress).run(policy, kind: :soak)
      end

      #: (Hash[String, untyped]?) -> void
      def tell(reading)
        return if reading.nil? || reading.fetch("seconds") < (@told_at || -NEWS) + NEWS

        @told_at = reading.fetch("seconds")
        @progress.say("Soaking: #{Figures.number(reading.fetch("pss") / Memory::Diagnosis::MB)} MB " \
          "after #{Figures.count(reading.fetch("requests"), "request")}")
      end
    end
  end
end
