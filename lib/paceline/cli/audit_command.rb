# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline audit`: one diagnostic round, in which the probe's checks see every request.
    class AuditCommand < Measure
      # @rbs @silences: Audit::Silences

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "audit [APP]", "Find Rails pitfalls, and what each costs"
        thor.long_desc <<~TEXT, wrap: false
          Walks every action of the scenario, and lists N+1 queries, missing indexes and
          other pitfalls, each with its line, its cost and its remedy.

            paceline audit
            paceline audit --path /posts --format json
        TEXT
        Flags.app(thor)
        Flags.settings(thor, %w[round_time warmup seed timeout allow_errors])
        Flags.output(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        super(app, flags.merge("users" => "1", "rounds" => "1"))
        @silences = Audit::Silences.read(@plan.keys["audit"])
      end

      private

      #: () -> String
      def name = "audit"

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def stored_plan(measured) = super.merge("audit" => {"ignore" => @silences.rules})

      #: (untyped, Run::Writer) -> Array[Experiment::Subject]
      def prepare(workshop, writer)
        workshop.subjects.map { |app| Audit::Auditor.new(app, @plan.scenario).tap(&:prepare) }
      end

      #: (Array[Experiment::Subject], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy)
        Experiment::Runner.new(subjects, @plan.settings, writer, @progress).run(policy, kind: :diagnostic)
      end
    end
  end
end
