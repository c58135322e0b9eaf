# frozen_string_literal: true

module Paceline
  module History
    # Measures the commits that the store lacks against its reference, and stores each as soon as it is done.
    class Recorder
      # A fixed number, since stopping at a verdict would bias the estimates that a history is made of.
      ROUNDS = 4

      # @rbs @store: Store
      # @rbs @plan: Plan::Experiment
      # @rbs @progress: Experiment::Progress
      # @rbs @about: Hash[String, untyped]

      #: (Store, Plan::Experiment, Experiment::Progress) -> void
      def initialize(store, plan, progress)
        @store = store
        @plan = plan
        @progress = progress
        @about = {"subject" => subject, "setup" => setup, "metric" => plan.settings.metric,
                  "unit" => plan.to_h.fetch("unit", "request")}
        raise InputError, "A history needs the spread of at least 2 rounds. Raise --rounds." if plan.settings.rounds == 1

        recorded = store.entries.select { |entry| entry.measurements.any? }.map { |entry| entry.values.fetch("subject") }
        other = (recorded.uniq.map { |name| (name == subject) ? name : plan.secrets.scrub(name) } - [subject]).first
        raise InputError, "#{store.dir} is the history of #{other}, not of #{subject}. Name a new one with --series." if other
      end

      # Makes a commit the store's reference. It is measured against the `old` one, so that the entries of both line up.
      #
      #: (Lab, Commit, Commit?) -> void
      def pin(lab, reference, old)
        return if reference.id == @store.reference

        lab.prepare(reference)
        bridge(lab, old, reference) if old && @store.of(reference).all?(&:skipped?)
        @store.add(Entry.of(reference, reference, @about, {}))
      rescue Unmeasurable => error
        refuse(error)
      end

      # Starts no commit after `seconds`. It fails if none of those that it tried could be measured.
      #
      #: (Lab, Commit, Array[Commit], again: bool, seconds: Float?) -> void
      def record(lab, reference, commits, again:, seconds:)
        deadline = Clock.now + (seconds || Float::INFINITY)
        links = Links.new(@store.entries.reject(&:skipped?), reference.id)
        failures = [] #: Array[Unmeasurable?]
        commits.each_with_index do |commit, index|
          next if commit.id == reference.id
          next if @store.of(commit).any? { |entry| entry.skipped? ? !again : links.reach?(entry.reference) }
          break @progress.say("The budget is spent. Run this again for the other commits.") if !failures.empty? && Clock.now > deadline

          @progress.say(Figures.printable("Commit #{index + 1} of #{commits.size}: #{commit.short} #{commit.title}"))
          failures << measure(lab, reference, commit)
        end
        last = failures.last
        raise Error, "No commit could be measured. #{last.message}" if last && failures.all?
      end

      private

      #: (Unmeasurable) -> bot
      def refuse(error) = raise(Error, "The reference #{error.message}\nPin one that works with --reference.")

      # All later entries share this one's error, so it gets twice the rounds.
      #
      #: (Lab, Commit, Commit) -> void
      def bridge(lab, old, reference)
        @progress.say("Measuring the new reference #{reference.short} against the old one, #{old.short}")
        add(lab, old, reference, 2 * rounds)
      rescue Unmeasurable => error
        Disk.check(error)
        raise if error.commit.id == reference.id

        @progress.say("The old reference #{error.message}")
      ensure
        lab.discard(old)
      end

      #: () -> Integer
      def rounds = @plan.settings.rounds || ROUNDS

      #: () -> String
      def subject
        plan = @plan
        return "`#{plan.secrets.command(plan.commands.fetch(0).text)}`" if plan.is_a?(Plan::Commands)

        plan.is_a?(Plan::Startup) ? "the start-up" : "the app"
      end

      # Changes when the work or the knobs do.
      #
      #: () -> String
      def setup
        plan = @plan.to_h
        parts = [plan["scenario"], plan.dig("variants", 0, "knobs"), @plan.settings.users, @plan.settings.rate]
        Seed.derive(JSON.generate(parts)).to_s(36)
      end

      # Gives the failure, if the commit is skipped.
      #
      #: (Lab, Commit, Commit) -> Unmeasurable?
      def measure(lab, reference, commit)
        add(lab, reference, commit, rounds)
        nil
      rescue Unmeasurable => error
        Disk.check(error)
        refuse(error) if error.commit.id == reference.id

        @progress.say("Skipped: #{error.message}")
        @store.add(Entry.of(commit, reference, @about, "skipped" => error.reason.lines.first.to_s.chomp))
        error
      ensure
        lab.discard(commit)
      end

      #: (Lab, Commit, Commit, Integer) -> void
      def add(lab, reference, commit, count)
        result = lab.measure(reference, commit, rounds: count) { Experiment::FixedRounds.new(count) }
        @store.add(Entry.of(commit, reference, @about, Entry.findings(result)))
      end
    end
  end
end
