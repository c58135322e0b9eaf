# frozen_string_literal: true

module Paceline
  module History
    # Measures the commits that the store lacks against its reference, and stores each at once.
    class Recorder
      # The number is fixed, because stopping at a verdict would bias the estimates.
      ROUNDS = 4

      # @rbs @store: Store
      # @rbs @plan: Plan::Experiment
      # @rbs @progress: Experiment::Progress
      # @rbs @about: Run::Record::json

      #: (Store, Plan::Experiment, Experiment::Progress) -> void
      def initialize(store, plan, progress)
        @store = store
        @plan = plan
        @progress = progress
        @about = {"subject" => subject, "setup" => setup, "metric" => plan.settings.metric,
                  "unit" => plan.to_h.fetch("unit", "request")}
        if plan.settings.rounds == 1
          raise InputError.new("A history needs the spread of at least 2 rounds.", code: :bad_value,
            remedy: "Raise --rounds.")
        end

        check_subject
      end

      # Makes a commit the store's reference. It is measured against the `old` reference, so that
      # the entries of both line up.
      #
      #: (Comparer, Commit, Commit?) -> void
      def pin(comparer, reference, old)
        return if reference.id == @store.reference

        comparer.prepare(reference)
        link_references(comparer, old, reference) if old && @store.of(reference).all?(&:skipped?)
        @store.add(Entry.of(reference, reference, @about, {}))
      rescue Unmeasurable => error
        fail_reference(error)
      end

      # Starts no commit after `seconds`. It fails if none of those that it tried could be measured.
      #
      #: (Comparer, Commit, Array[Commit], again: bool, seconds: Float?) -> void
      def record(comparer, reference, commits, again:, seconds:)
        deadline = Clock.now + (seconds || Float::INFINITY)
        links = ReferenceLinks.new(@store.entries.reject(&:skipped?), reference.id)
        failures = [] #: Array[Unmeasurable?]
        commits.each_with_index do |commit, index|
          next if commit.id == reference.id
          next if @store.of(commit).any? { _1.skipped? ? !again : links.linked?(_1.reference) }

          if !failures.empty? && Clock.now > deadline
            @progress.say("The budget is spent. Run this again for the other commits.")
            break
          end

          title = "Commit #{index + 1} of #{commits.size}: #{commit.short} #{commit.title}"
          @progress.say(Figures.printable(title))
          failures << measure(comparer, reference, commit)
        end
        last = failures.last
        if last && failures.all?
          raise Error.new("No commit could be measured. #{last.message}", code: :unmeasurable)
        end
      end

      private

      # A series holds the measurements of one subject only.
      #
      #: () -> void
      def check_subject
        recorded = @store.entries.select { |entry| entry.measurements.any? }.map(&:subject)
        others = (recorded.uniq - [subject]).map { |name| @plan.secrets.scrub(name) } - [subject]
        return if others.empty?

        raise InputError.new("#{@store.dir} is the history of #{others.first}, not of #{subject}.",
          code: :bad_usage, file: @store.dir, remedy: "Name a new one with --series.")
      end

      #: (Unmeasurable) -> bot
      def fail_reference(error)
        raise Error.new("The reference #{error.message}\n", code: :unmeasurable,
          remedy: "Pin one that works with --reference.")
      end

      # All later entries share this one's error, so it gets twice the rounds.
      #
      #: (Comparer, Commit, Commit) -> void
      def link_references(comparer, old, reference)
        @progress.say("Measuring the new reference #{reference.short} " \
          "against the old one, #{old.short}")
        add(comparer, old, reference, 2 * rounds)
      rescue Unmeasurable => error
        Disk.check(error)
        raise if error.commit.id == reference.id

        @progress.say("The old reference #{error.message}")
      ensure
        comparer.discard(old)
      end

      #: () -> Integer
      def rounds = @plan.settings.rounds || ROUNDS

      #: () -> String
      def subject
        plan = @plan
        if plan.is_a?(Plan::Commands)
          return "`#{plan.secrets.command(plan.commands.fetch(0).text)}`"
        end

        plan.is_a?(Plan::Startup) ? "the start-up" : "the app"
      end

      # A digest that changes when the scenario or the knobs do.
      #
      #: () -> String
      def setup
        plan = @plan.to_h
        knobs = plan.dig("variants", 0, "knobs")
        parts = [plan["scenario"], knobs, @plan.settings.users, @plan.settings.rate]
        Seed.derive(JSON.generate(parts)).to_s(36)
      end

      # Returns the error if the commit is skipped.
      #
      #: (Comparer, Commit, Commit) -> Unmeasurable?
      def measure(comparer, reference, commit)
        add(comparer, reference, commit, rounds)
        nil
      rescue Unmeasurable => error
        Disk.check(error)
        fail_reference(error) if error.commit.id == reference.id

        @progress.say("Skipped: #{error.message}")
        @store.add(Entry.of(commit, reference, @about, "skipped" => error.summary))
        error
      ensure
        comparer.discard(commit)
      end

      #: (Comparer, Commit, Commit, Integer) -> void
      def add(comparer, reference, commit, count)
        policy = Experiment::FixedRounds.new(count)
        result = comparer.measure(reference, commit, rounds: count) { policy }
        @store.add(Entry.of(commit, reference, @about, Entry.findings(result)))
      end
    end
  end
end
