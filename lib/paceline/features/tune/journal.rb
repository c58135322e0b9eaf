# frozen_string_literal: true

require "fileutils"

module Paceline
  module Tune
    # Keeps a search's folder. The confirmation's rounds are the run's own, and each trial is a run inside it.
    class Journal
      TUNED = "tuned"

      attr_reader :session #: Session
      attr_reader :goal #: Goal

      # The trials so far.
      attr_reader :count #: Integer

      # @rbs @plan: Plan::Experiment
      # @rbs @record: Hash[String, untyped]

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

      #: () -> Trials
      def trials = Trials.new(writer.dir)

      # Adds to what the run keeps of the search.
      #
      #: (Hash[String, untyped]) -> void
      def note(values) = writer.amend("tune" => @record.merge!(values))

      #: (String, String) -> void
      def dropped(name, message) = note("dropped" => [*@record.fetch("dropped"), {"name" => name, "message" => message}])

      # The block writes the trial's rounds.
      #
      #: (Hash[String, untyped]) { (Session) -> void } -> void
      def trial(plan)
        @count += 1
        session.nested(File.join(Trials::FOLDER, format("%03d", count))) do |inner|
          inner.begin(@plan.app? ? "compare" : "ab", plan)
          yield inner
        end
      end

      #: (Candidate, Array[Plan::Variant]) -> void
      def begin_confirmation(winner, variants) = writer.amend("plan" => @plan.to_h(variants), "candidates" => {TUNED => winner.name})

      #: () -> Integer
      def confirmed_rounds = Run::Folder.new(writer.dir).rounds.size

      # Makes a confirmation that came to nothing one more trial, so that another can take its place.
      #
      #: () -> void
      def withdraw
        plan = writer.head.plan.to_h
        elsewhere = writer.head.to_h.slice("shards", "node_sources")
        rounds = Dir.glob("rounds/[0-9]*", base: writer.dir).map { |path| File.join(writer.dir, path) }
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
