# frozen_string_literal: true

module Paceline
  module History
    # Measures one commit against another. Each experiment is a nested run of the session.
    class Comparer
      # @rbs @workshop: Subjects::Workshop
      # @rbs @plan: Plan::Experiment
      # @rbs @session: Session
      # @rbs @cluster: Fleet::Cluster?
      # @rbs @made: Hash[String, Experiment::Subject]
      # @rbs @ready: Hash[String, Experiment::Subject]
      # @rbs @count: Integer

      # With a cluster the rounds run there, and nothing is built here.
      #
      #: (Session, Fleet::Cluster?) -> void
      def initialize(session, cluster)
        @session = session
        @cluster = cluster
        @workshop = session.workshop
        @plan = session.plan
        Subjects::Workshop.check(@plan) unless cluster
        @made = {}
        @ready = {}
        @count = 0
      end

      # The block makes the stopping policy after both are built, so a build uses no budget.
      #
      #: (Commit, Commit, rounds: Integer?) { () -> Experiment::Runner::_Policy } -> Report::Result
      def measure(base, commit, rounds:)
        subjects = [base, commit].filter_map { |side| prepare(side) }
        seed = Seed.derive(@plan.settings.seed, @count += 1) % 1_000_000
        settings = @plan.settings.with(seed: seed, rounds: rounds)
        variants = [variant(base), variant(commit)]
        result = nested(base, commit) do |inner|
          inner.begin(command, @plan.to_h(variants).merge("settings" => settings.to_h))
          cluster = @cluster
          next cluster.compare(variants, settings, inner.writer, yield) if cluster

          inner.measure(yield, subjects: subjects, settings: settings)
        end
        check(result, [base, commit])
        result
      end

      # Builds a commit, once.
      #
      #: (Commit) -> Experiment::Subject?
      def prepare(commit)
        return if @cluster

        @ready[commit.id] ||= begin
          subject = @made[commit.id] = @workshop.subject(variant(commit))
          if startup? && subject.is_a?(Subjects::App)
            subject = Subjects::Boot.new(subject, @plan.scenario.actions.fetch(0))
          end
          subject.tap(&:prepare)
        end
      rescue Error => error
        raise Unmeasurable.new(commit, @plan.secrets.scrub(error.message))
      end

      # Frees the disk that a commit took.
      #
      #: (Commit) -> void
      def discard(commit)
        @ready.delete(commit.id)
        subject = @made.delete(commit.id)
        @workshop.discard(subject) if subject
      end

      private

      #: (Commit) -> Plan::Variant
      def variant(commit)
        ref = Knobs::Knob.build("ref", commit.id)
        Plan::Variant.new(commit.short, [*@plan.variants.fetch(0).knobs, ref])
      end

      #: () -> bool
      def startup? = @plan.is_a?(Plan::Startup)

      # Failed requests and broken pages are often quick. They must not pass for speed.
      #
      #: (Report::Result, Array[Commit]) -> void
      def check(result, sides)
        primary = result.comparisons.primary.first
        commit = sides.fetch(1)
        raise Unmeasurable.new(commit, "It gave no #{@plan.settings.metric}.") unless primary

        sides.each_with_index do |side, own|
          advantage = result.advantage(own, 1 - own, primary) if result.errors(own).positive?
          raise Unmeasurable.new(side, "More #{advantage}.") if advantage
        end
        breakage = result.responses(1).breakage
        raise Unmeasurable.new(commit, "It has no verdict, because #{breakage}.") if breakage
      end

      #: () -> String
      def command
        return "startup" if startup?

        @plan.app? ? "compare" : "ab"
      end

      # An error with no variant counts against the commit, unless it may be the cluster's own.
      #
      #: (Commit, Commit) { (Session) -> void } -> Report::Result
      def nested(base, commit, &work)
        @session.writer.note(@workshop.notes)
        @session.nested(format("runs/%04d-%s", @count, commit.short), &work).result
      rescue Error => error
        named = [base, commit].find { |side| side.short == error.variant }
        raise if @cluster && !named

        raise Unmeasurable.new(named || commit, error.message)
      end
    end
  end
end
