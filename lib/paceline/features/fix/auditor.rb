# frozen_string_literal: true

module Paceline
  module Fix
    # Audits an app, and keeps what the probe tells of the findings' causes.
    class Auditor < Audit::Auditor
      # The code of the probe's hits that are facts, and not findings.
      CAUSE = "cause"

      # @rbs @known: Hash[[String, String?, String], Array[Run::Record::json]]

      #: (Subjects::App, Scenario::Script, Secrets) -> void
      def initialize(app, scenario, secrets)
        super
        @known = {}
      end

      # Audits in a run of its own, inside the session's.
      #
      #: (Session, Audit::Silences) -> Array[Audit::Finding]
      def run(session, silences)
        plan = session.plan
        settings = plan.settings.with(users: 1, rate: nil, rounds: 1, warmup: 1, round_time: 0.01)
        stored = {"settings" => settings.to_h, "audit" => {"ignore" => silences.rules}}
        audit = session.nested("audit") do |inner|
          inner.begin("audit", plan.to_h.merge(stored))
          inner.measure(Experiment::FixedRounds.new(1), subjects: [self], settings: settings,
            kind: :diagnostic)
        end
        Audit::Result.new(Run::Folder.new(audit.writer.dir)).findings
      end

      #: () -> Symbol?
      def engine = subject.own_engine

      #: () -> Array[Origin]
      def origins = Origin.list(@known[[CAUSE, "origin", ""]])

      # What each request told of a finding.
      #
      #: (Audit::Finding) -> Array[Run::Record::json]
      def about(finding) = @known[[finding.code, finding.subject, finding.place]].to_a

      # What each request told of the writes of a finding's line.
      #
      #: (Audit::Finding) -> Array[Run::Record::json]
      def writes_at(finding) = @known[[CAUSE, "writes", finding.place]].to_a

      private

      #: () -> Array[String]
      def probe_parts = super + ["causes"]

      #: () -> Array[Audit::Hit]
      def read_hits
        hits = super
        hits.reject { |hit| hit.facts.empty? }.each do |hit|
          key = [hit.code, hit.subject, hit.lines.first.to_a.join(":")] #: [String, String?, String]
          @known[key] = @known[key].to_a | [hit.facts]
        end
        hits.reject { |hit| hit.code == CAUSE }
      end
    end
  end
end
