# frozen_string_literal: true

module Paceline
  module History
    # Measures one commit against another, on one workshop. Each experiment is a run
    # of its own, inside that of the command.
    class Lab
      # @rbs @workshop: untyped
      # @rbs @plan: Plan::Experiment
      # @rbs @writer: Run::Writer
      # @rbs @made: Hash[String, untyped]
      # @rbs @ready: Hash[String, Experiment::Subject::_Api]
      # @rbs @count: Integer

      #: (untyped, Run::Writer) -> void
      def initialize(workshop, writer)
        @workshop = workshop
        @plan = workshop.plan
        @writer = writer
        @made = {}
        @ready = {}
        @count = 0
      end

      # The block makes the stopping policy, once both are built, so that no budget pays for a build.
      #
      #: (Commit, Commit) { () -> Experiment::Runner::_Policy } -> Report::Result
      def measure(base, commit)
        subjects = [base, commit].map { |side| prepare(side) }
        settings = Plan::Settings.new(@plan.settings.to_h.merge("seed" => Seed.derive(@plan.settings.seed, @count += 1) % 1_000_000))
        writer = begin_run(base, commit, settings)
        conduct(writer, base, commit) { Experiment::Runner.new(subjects, settings, writer, @workshop.progress).run(yield) }
        Report::Result.new(Run::Folder.new(writer.dir)).tap { |result| check(result, [base, commit]) }
      end

      # Builds a commit, once.
      #
      #: (Commit) -> Experiment::Subject::_Api
      def prepare(commit)
        @ready[commit.id] ||= begin
          knobs = @plan.variants.fetch(0).knobs + [Knobs::Knob.build("ref", commit.id)]
          subject = @made[commit.id] = @workshop.subject(Plan::Variant.new(commit.short, knobs))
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
        plan = @plan.to_h([base, commit].map { |side| @made.fetch(side.id).variant }).merge("settings" => settings.to_h)
        command = @plan.app? ? "compare" : "ab"
        writer.begin(startup? ? "startup" : command, plan)
        @writer.note(@workshop.notes)
        writer
      end

      # A failure is the base's only if its message says so.
      #
      #: (Run::Writer, Commit, Commit) { () -> void } -> void
      def conduct(writer, base, commit)
        yield
        writer.amend("ending" => {"status" => "done"})
      rescue Error => error
        writer.amend("ending" => {"status" => "failed", "message" => error.message})
        culprit = error.message.lines.first.to_s.include?(base.short) ? base : commit
        raise Unmeasurable.new(culprit, @plan.secrets.scrub(error.message))
      ensure
        writer.close
      end
    end
  end
end
