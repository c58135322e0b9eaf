# frozen_string_literal: true

module Paceline
  module History
    # Measures one commit against another, on one workshop. Each experiment is a run
    # of its own, inside that of the command.
    class Lab
      # @rbs @workshop: untyped
      # @rbs @plan: Plan::Experiment
      # @rbs @writer: Run::Writer
      # @rbs @cluster: Fleet::Cluster?
      # @rbs @made: Hash[String, untyped]
      # @rbs @ready: Hash[String, Experiment::Subject::_Api]
      # @rbs @count: Integer

      # With a cluster the rounds run there, and nothing is built here.
      #
      #: (untyped, Run::Writer, Fleet::Cluster?) -> void
      def initialize(workshop, writer, cluster)
        Subjects::Workshop.check(workshop.plan) unless cluster
        @cluster = cluster
        @workshop = workshop
        @plan = workshop.plan
        @writer = writer
        @made = {}
        @ready = {}
        @count = 0
      end

      # The block makes the stopping policy, once both are built, so that no budget pays for a build.
      #
      #: (Commit, Commit, rounds: Integer?) { () -> Experiment::Runner::_Policy } -> Report::Result
      def measure(base, commit, rounds:)
        subjects = [base, commit].filter_map { |side| prepare(side) }
        settings = @plan.settings.with("seed" => Seed.derive(@plan.settings.seed, @count += 1) % 1_000_000, "rounds" => rounds)
        writer = begin_run(base, commit, settings)
        conduct(writer, base, commit) do
          cluster = @cluster
          next cluster.compare([variant(base), variant(commit)], settings, writer, yield) if cluster

          Experiment::Runner.new(subjects, settings, writer, @workshop.progress).run(yield)
        end
        Report::Result.new(Run::Folder.new(writer.dir)).tap { |result| check(result, [base, commit]) }
      end

      # Builds a commit, once.
      #
      #: (Commit) -> Experiment::Subject::_Api?
      def prepare(commit)
        return if @cluster

        @ready[commit.id] ||= begin
          subject = @made[commit.id] = @workshop.subject(variant(commit))
          (startup? ? Subjects::Boot.new(subject, @plan.scenario.actions.fetch(0)) : subject).tap(&:prepare)
        end
      rescue Error => error
        raise Unmeasurable.new(commit, @plan.secrets.scrub(error.message))
      end

      # Frees the disk that a commit took.
      #
      #: (Commit) -> void
      def discard(commit)
        @ready.delete(commit.id)
        @made.delete(commit.id)&.then { |subject| @workshop.discard(subject) }
      end

      private

      #: (Commit) -> Plan::Variant
      def variant(commit) = Plan::Variant.new(commit.short, @plan.variants.fetch(0).knobs + [Knobs::Knob.build("ref", commit.id)])

      #: () -> bool
      def startup? = @plan.is_a?(Plan::Startup)

      # Failed requests are often quick, and must not pass for speed, even where some are allowed.
      #
      #: (Report::Result, Array[Commit]) -> void
      def check(result, sides)
        primary = result.comparisons.primary.first or raise Unmeasurable.new(sides.fetch(1), "It gave no #{@plan.settings.metric}.")
        sides.each_with_index do |side, own|
          doubt = result.advantage(own, 1 - own, primary) if result.errors(own).positive?
          raise Unmeasurable.new(side, "More #{doubt}.") if doubt
        end
      end

      #: (Commit, Commit, Plan::Settings) -> Run::Writer
      def begin_run(base, commit, settings)
        writer = Run::Writer.new(File.join(@writer.dir, "runs", format("%04d-%s", @count, commit.short)), @plan.secrets)
        plan = @plan.to_h([base, commit].map { |side| variant(side) }).merge("settings" => settings.to_h)
        command = @plan.app? ? "compare" : "ab"
        writer.begin(startup? ? "startup" : command, plan)
        @writer.note(@workshop.notes)
        writer
      end

      # An error with no variant counts against the commit. On a cluster it may be the cluster's own.
      #
      #: (Run::Writer, Commit, Commit) { () -> void } -> void
      def conduct(writer, base, commit)
        yield
        writer.amend("ending" => {"status" => "done"})
      rescue Error => error
        writer.amend("ending" => error.to_ending)
        named = [base, commit].find { |side| side.short == error.variant }
        raise if @cluster && !named

        raise Unmeasurable.new(named || commit, @plan.secrets.scrub(error.message))
      ensure
        writer.close
      end
    end
  end
end
