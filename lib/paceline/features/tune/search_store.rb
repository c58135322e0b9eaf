# frozen_string_literal: true

require "fileutils"

module Paceline
  module Tune
    # Writes a search's folder. The confirmation's rounds are the run's own.
    # Each trial is a run inside it.
    class SearchStore
      TUNED = "tuned"

      attr_reader :session #: Session
      attr_reader :goal #: Goal

      # The trials so far.
      attr_reader :count #: Integer

      # @rbs @plan: Plan::Experiment
      # @rbs @record: Run::Record::json

      #: (Session, Goal) -> void
      def initialize(session, goal)
        @session = session
        @plan = session.plan
        @goal = goal
        @count = 0
        @record = goal.to_h
        note("dropped" => [], "changes" => {})
      end

      #: () -> Run::Writer
      def writer = session.writer

      #: () -> TrialResults
      def trials = TrialResults.new(writer.dir)

      # Adds to what the run keeps of the search.
      #
      #: (Run::Record::json) -> void
      def note(values) = writer.amend("tune" => @record.merge!(values))

      #: (String, String) -> void
      def dropped(name, message)
        note("dropped" => [*@record.fetch("dropped"), {"name" => name, "message" => message}])
      end

      # The block writes the trial's rounds.
      #
      #: (Run::Record::json) { (Session) -> void } -> Session
      def trial(plan)
        @count += 1
        session.nested(File.join(TrialResults::FOLDER, format("%03d", count))) do |inner|
          inner.begin(@plan.app? ? "compare" : "ab", plan)
          yield inner
        end
      end

      #: (Candidate, Array[Plan::Variant]) -> void
      def begin_confirmation(winner, variants)
        writer.amend("plan" => @plan.to_h(variants), "candidates" => {TUNED => winner.name})
      end

      #: () -> Integer
      def confirmed_rounds = Run::Folder.new(writer.dir).rounds.size

      # Moves a failed confirmation to the trials, so that another can take its place.
      #
      #: () -> void
      def withdraw
        plan = writer.head.plan.to_h
        elsewhere = writer.head.to_h.slice("shards", "node_sources")
        rounds = Dir.glob("rounds/[0-9]*", base: writer.dir).map { File.join(writer.dir, _1) }
        trial(plan) do |inner|
          own = inner.writer
          own.amend(writer.head.to_h.slice("candidates").merge(elsewhere))
          FileUtils.mv(rounds, File.join(own.dir, "rounds"))
        end
        writer.amend_plan("variants" => plan.fetch("variants").first(1))
        writer.amend("candidates" => {}, **elsewhere.transform_values { nil })
        note("knobs" => nil, "variables" => nil)
      end
    end
  end
end
