# frozen_string_literal: true

require "tmpdir"

module Paceline
  module Tune
    # Runs a search's experiments, each with limits on its time and memory.
    class Experiments
      # A command has no boot to pay for, so many short rounds tell the most.
      COMMAND_ROUNDS = 24

      attr_reader :store #: SearchStore
      attr_reader :schedule #: Schedule

      # @rbs @workshop: Subjects::Workshop
      # @rbs @plan: Plan::Experiment
      # @rbs @present: Plan::Variant
      # @rbs @cluster: Fleet::Cluster?

      # With a cluster, all but the survey runs there.
      #
      #: (Subjects::Workshop, SearchStore, Schedule, ?Fleet::Cluster?) -> void
      def initialize(workshop, store, schedule, cluster = nil)
        @cluster = cluster
        @workshop = workshop
        @plan = workshop.plan
        @store = store
        @schedule = schedule
        @present = Candidate.new.variant(@plan.variants.fetch(0))
      end

      #: () -> bool
      def concurrent? = @plan.settings.concurrent?

      #: (String) -> void
      def say(text) = @workshop.progress.say(Figures.printable(@plan.secrets.scrub(text)))

      # Prepares the subject, and gives the changes that are worth trying on it.
      #
      #: () -> SearchSpace
      def survey
        subject = @workshop.subject(@present)
        @workshop.progress.timesheet.enter("preparing")
        ProcessLimits.new(schedule.deadline).watch { subject.prepare }
        store.writer.note(@workshop.notes)
        say("Looking at the present settings")
        limits = ProcessLimits.new(schedule.deadline)
        heap_dir = Dir.mktmpdir("heap", @workshop.workspace.dir) unless @plan.app?
        survey = Survey.new(subject, limits, heap_dir)
        began = Clock.now
        limits.watch do
          store.session.measure(Experiment::FixedRounds.new(1), subjects: [survey],
            settings: schedule.survey_settings, kind: :diagnostic)
        end
        warmup = @plan.settings.warmup ? surveyed.warmup_s : 0.0
        schedule.begin_search(survey.overhead(Clock.now - began) + warmup)
        space(survey)
      end

      # One round of these candidates against the first.
      #
      #: (Array[Candidate], alone: bool) -> void
      def trial(candidates, alone:)
        began = Clock.now
        variants = candidates.map { |candidate| candidate.variant(@present) }
        seed = Seed.derive(@plan.settings.seed, "trial", store.count)
        settings = schedule.settings(variants.size, seed, alone: alone)
        stored_plan = @plan.to_h(variants).merge("settings" => settings.to_h)
        finished = store.trial(stored_plan) do |session|
          measure(variants, session, schedule.search_deadline) do
            [settings.with(rounds: 1), Experiment::FixedRounds.new(1)]
          end
        end
        schedule.learn((Clock.now - began) / variants.size, alone)
        check_pages(finished.result)
      end

      # Fresh rounds of the winner against the present settings.
      #
      #: (Candidate) -> void
      def confirm(winner)
        variants = [@present, winner.variant(@present, SearchStore::TUNED)]
        store.begin_confirmation(winner, variants)
        measure(variants, store.session, schedule.deadline) do |subjects|
          variables = EnvDiff.between(subjects.fetch(0).launch, subjects.fetch(1).launch)
          store.note("knobs" => winner.knobs, "variables" => variables)
          usual_rounds = @plan.app? ? Schedule::ROUNDS : COMMAND_ROUNDS
          schedule.begin_confirmation(@plan.settings.rounds || usual_rounds)
          [schedule.settings(2, @plan.settings.seed), ConfirmationPolicy.new(store.goal, policy)]
        end
        result = store.session.result
        check_pages(result)
        age = store.goal.gain_ends(result)
        raise FallsBehind.new(age) if age
      end

      private

      # A broken page is often fast and small, so it would win the search.
      #
      #: (Report::Result) -> void
      def check_pages(result)
        result.names.each_with_index do |name, variant|
          breakage = result.responses(variant).breakage
          next if breakage.nil? || name == Candidate::PRESENT

          raise Dropout.new(name, "It is not used, because #{breakage}.")
        end
      end

      #: () -> Run::Measurement
      def surveyed = Run::Folder.new(store.writer.dir, kind: :diagnostic).measurements(0).fetch(0)

      #: (Survey) -> SearchSpace
      def space(survey)
        check_ruby(survey.heap&.ruby, survey.launch.ruby) unless @plan.app?
        space = SearchSpace.of(changes(survey), survey.facts, @present, survey.launch)
        knobs = space.changes.to_h { |change| [change.name, change.knobs] }
        store.note("gc_reasons" => survey.heap&.reasons, "changes" => knobs)
        space
      end

      #: (Survey) -> Array[Change]
      def changes(survey)
        facts = survey.facts
        goal = store.goal
        process = ProcessChanges.new(facts, survey.launch, survey.heap, goal, app: @plan.app?).to_a
        return process unless @plan.app?

        process + ServerChanges.new(facts, surveyed, goal, @plan.settings).to_a
      end

      # Each Ruby has its own JIT flags and GC variables, so the two must be the same Ruby.
      #
      #: (String?, Sandbox::Ruby) -> void
      def check_ruby(seen, expected)
        return if seen.nil? || seen == expected.version

        raise InputError.new("The command runs on Ruby #{seen}, " \
          "but `ruby` on the PATH is #{expected}, whose settings differ.", code: :bad_usage,
          remedy: "Give --set ruby=#{seen}, or that Ruby's path.")
      end

      #: () -> Experiment::Runner::_Policy
      def policy
        budget = Experiment::Budget.new(schedule.deadline - Clock.now)
        rounds = @plan.settings.rounds
        rounds ? Experiment::FixedRounds.new(rounds, budget) : Experiment::UntilDecided.new(budget)
      end

      # Each experiment has new copies of the app, so that no variant has warmer caches.
      # Once they are ready, the block gives the settings and the policy for the time that is left.
      #
      #: (Array[Plan::Variant], Session, Float)
      #    { (Array[LimitedSubject]) -> [Plan::Settings, Experiment::Runner::_Policy] } -> void
      def measure(variants, session, deadline)
        ceiling = ceiling_mb(variants)
        limits = ProcessLimits.new(deadline, ceiling)
        cluster = @cluster
        subjects = [] #: Array[LimitedSubject]
        limits.watch do
          variants.each { |variant| subjects << LimitedSubject.of(@workshop, variant, limits) }
          settings, policy = yield(cluster ? subjects : subjects.each(&:prepare))
          next session.measure(policy, subjects: subjects, settings: settings) unless cluster

          cluster.compare(variants, settings, session.writer, policy, ceiling_mb: ceiling) do
            raise OutOfTime if limits.late?
          end
        end
      ensure
        subjects&.each(&:discard)
      end

      # Far more than any of these variants should need.
      #
      #: (Array[Plan::Variant]) -> Float
      def ceiling_mb(variants)
        peak = store.trials.peak_mb(Candidate::PRESENT)
        knobs = variants.flat_map(&:knobs).grep(Knobs::Workers)
        workers = knobs.map { |knob| knob.value.to_i }.max.to_i
        growth = [workers.fdiv(surveyed.observed.workers || 1), 1.0].max.to_f
        limit = store.goal.memory_mb
        wanted = limit ? limit * 2.5 : (peak * 4 + 256) * growth
        [wanted, peak * 2, peak + 128].max.to_f
      end
    end
  end
end
