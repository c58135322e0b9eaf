# frozen_string_literal: true

require "tmpdir"

module Paceline
  module Tune
    # Runs a search's experiments, each under a sentry that limits its time and memory.
    class Lab
      # A command has no boot to pay for, so many short rounds tell the most.
      COMMAND_ROUNDS = 24

      attr_reader :journal #: Journal
      attr_reader :pace #: Pace

      # @rbs @workshop: Subjects::Workshop
      # @rbs @plan: Plan::Experiment
      # @rbs @present: Plan::Variant
      # @rbs @cluster: Fleet::Cluster?

      # With a cluster, all but the survey runs there.
      #
      #: (Subjects::Workshop, Journal, Pace, ?Fleet::Cluster?) -> void
      def initialize(workshop, journal, pace, cluster = nil)
        @cluster = cluster
        @workshop = workshop
        @plan = workshop.plan
        @journal = journal
        @pace = pace
        @present = Candidate.new.variant(@plan.variants.fetch(0))
      end

      #: () -> bool
      def concurrent? = @plan.settings.concurrent?

      #: (String) -> void
      def say(text) = @workshop.progress.say(Figures.printable(@plan.secrets.scrub(text)))

      # Prepares the subject, and gives the changes that are worth trying on it.
      #
      #: () -> Space
      def survey
        subject = @workshop.subject(@present)
        Sentry.new(pace.deadline).watch { subject.prepare }
        journal.writer.note(@workshop.notes)
        say("Looking at the present settings")
        sentry = Sentry.new(pace.deadline)
        heap_dir = Dir.mktmpdir("heap", @workshop.workspace.dir) unless @plan.app?
        survey = Survey.new(subject, sentry, heap_dir)
        began = Clock.now
        sentry.watch do
          journal.session.measure(Experiment::FixedRounds.new(1), subjects: [survey],
            settings: pace.survey_settings, kind: :diagnostic)
        end
        warmup = @plan.settings.warmup ? surveyed.warmup_s : 0.0
        pace.begin_search(survey.overhead(Clock.now - began) + warmup)
        space(survey)
      end

      # One round of these candidates against the first.
      #
      #: (Array[Candidate], alone: bool) -> void
      def trial(candidates, alone:)
        began = Clock.now
        variants = candidates.map { |candidate| candidate.variant(@present) }
        seed = Seed.derive(@plan.settings.seed, "trial", journal.count)
        settings = pace.settings(variants.size, seed, alone: alone)
        journal.trial(@plan.to_h(variants).merge("settings" => settings.to_h)) do |session|
          measure(variants, session, pace.search_deadline) do
            [settings.with(rounds: 1), Experiment::FixedRounds.new(1)]
          end
        end
        pace.learn((Clock.now - began) / variants.size, alone)
      end

      # Fresh rounds of the winner against the present settings.
      #
      #: (Candidate) -> void
      def confirm(winner)
        variants = [@present, winner.variant(@present, Journal::TUNED)]
        journal.begin_confirmation(winner, variants)
        measure(variants, journal.session, pace.deadline) do |guards|
          variables = Variables.between(guards.fetch(0).launch, guards.fetch(1).launch)
          journal.note("knobs" => winner.knobs, "variables" => variables)
          usual_rounds = @plan.app? ? Pace::ROUNDS : COMMAND_ROUNDS
          pace.begin_confirmation(@plan.settings.rounds || usual_rounds)
          [pace.settings(2, @plan.settings.seed), Confirmation.new(journal.goal, policy)]
        end
      end

      private

      #: () -> Run::Measurement
      def surveyed = Run::Folder.new(journal.writer.dir, kind: :diagnostic).measurements(0).fetch(0)

      #: (Survey) -> Space
      def space(survey)
        check_ruby(survey.heap&.ruby, survey.launch.ruby) unless @plan.app?
        space = Space.of(changes(survey), survey.facts, @present, survey.launch)
        knobs = space.changes.to_h { |change| [change.name, change.knobs] }
        journal.note("gc_reasons" => survey.heap&.reasons, "changes" => knobs)
        space
      end

      #: (Survey) -> Array[Change]
      def changes(survey)
        facts = survey.facts
        goal = journal.goal
        process = ProcessChanges.new(facts, survey.launch, survey.heap, goal, app: @plan.app?).to_a
        return process unless @plan.app?

        process + ServerChanges.new(facts, surveyed, goal, @plan.settings).to_a
      end

      # Each Ruby has its own JIT flags and GC variables, and they are checked against the launch's.
      #
      #: (String?, Sandbox::Ruby) -> void
      def check_ruby(seen, expected)
        return if seen.nil? || seen == expected.version

        raise InputError, "The command runs on Ruby #{seen}, " \
          "but `ruby` on the PATH is #{expected}, whose settings differ. " \
          "Give --set ruby=#{seen}, or that Ruby's path."
      end

      #: () -> Experiment::Runner::_Policy
      def policy
        budget = Experiment::Budget.new(pace.deadline - Clock.now)
        rounds = @plan.settings.rounds
        rounds ? Experiment::FixedRounds.new(rounds, budget) : Experiment::UntilDecided.new(budget)
      end

      # Each experiment has new copies of the app, so that no variant has warmer caches.
      # Once they are ready, the block gives the settings and the policy for the time that is left.
      #
      #: (Array[Plan::Variant], Session, Float)
      #    { (Array[Guard]) -> [Plan::Settings, Experiment::Runner::_Policy] } -> void
      def measure(variants, session, deadline)
        ceiling = ceiling_mb(variants)
        sentry = Sentry.new(deadline, ceiling)
        cluster = @cluster
        guards = [] #: Array[Guard]
        sentry.watch do
          variants.each { |variant| guards << Guard.of(@workshop, variant, sentry) }
          settings, policy = yield(cluster ? guards : guards.each(&:prepare))
          next session.measure(policy, subjects: guards, settings: settings) unless cluster

          cluster.compare(variants, settings, session.writer, policy, ceiling_mb: ceiling) do
            raise OutOfTime if sentry.late?
          end
        end
      ensure
        guards&.each(&:discard)
      end

      # Far more than any of these variants should need.
      #
      #: (Array[Plan::Variant]) -> Float
      def ceiling_mb(variants)
        peak = journal.trials.peak_mb(Candidate::PRESENT)
        knobs = variants.flat_map(&:knobs).grep(Knobs::Workers)
        workers = knobs.map { |knob| knob.value.to_i }.max.to_i
        growth = [workers.fdiv(surveyed.observed.workers || 1), 1.0].max.to_f
        limit = journal.goal.memory_mb
        wanted = limit ? limit * 2.5 : (peak * 4 + 256) * growth
        [wanted, peak * 2, peak + 128].max.to_f
      end
    end
  end
end
