# frozen_string_literal: true

module Paceline
  module Diff
    # Counts what variants do for each request, beside a baseline that stays up.
    # `diff`, `compare` and the gate all count with this.
    #
    # Every side takes the same steps in the same order, so all have the same data and caches.
    # Each action is walked once to warm up and once to count. Only those that differ are repeated.
    class Counting
      # @rbs @plan: Plan::Experiment
      # @rbs @baseline: Counter
      # @rbs @steps: Array[Step]
      # @rbs @draws: Array[Integer]
      # @rbs @deadline: Float
      # @rbs @strict: bool
      # @rbs @changed_files: Array[String]

      # A gate judges `passes` passes through the scenario. It is `strict`: failed requests are an
      # error, and not a finding. No step begins after the `deadline`.
      #
      #: (Plan::Experiment, Subjects::App, ?warmups: Integer, ?passes: Integer, ?deadline: Float,
      #    ?strict: bool, ?changed_files: Array[String]) -> void
      def initialize(plan, baseline, warmups: 1, passes: 1, deadline: Float::INFINITY,
        strict: false, changed_files: [])
        @changed_files = changed_files
        @plan = plan
        @baseline = counter(baseline)
        @deadline = deadline
        @strict = strict
        @draws = (warmups...warmups + passes).to_a
        @steps = (0...warmups + passes).flat_map do |draw|
          plan.scenario.actions.map { |action| Step.new(action, draw, draw < warmups) }
        end
      end

      # Boots the apps at the same time, counts them and stops them.
      # Returns what Run::Counts::Variant reads, for each app.
      #
      #: (Array[Subjects::App]) -> Array[Run::Record::json]
      def count(apps)
        counters = apps.map { |app| counter(app) }
        comparisons = settle(counters)
        sides = [@baseline, *counters]
        sides.each { |side| check_failures(side) } if @strict
        # Reading a log adds that side's cookies to the secrets.
        sides.each(&:log)
        comparisons.map { |one| one.to_h(@plan.secrets, @strict ? @draws : []) }
      ensure
        Experiment::Concurrently.each(counters.to_a) { |counter| counter.stop }
      end

      #: () -> bool
      def out_of_time? = Clock.now > @deadline

      #: () -> void
      def stop = @baseline.stop

      private

      #: (Subjects::App) -> Counter
      def counter(app) = Counter.new(app, @plan.settings, @changed_files)

      #: (Array[Counter]) -> Array[Comparison]
      def settle(counters)
        catch_up([@baseline, *counters])
        comparisons = counters.map { |counter| Comparison.new(@steps, @baseline, counter) }
        wanted = comparisons.flat_map(&:wanted_steps).uniq
        return comparisons if wanted.empty? || out_of_time?

        @steps.concat(wanted)
        settle(counters)
      end

      # A side that fails does not interrupt the others, so the baseline can be used again.
      #
      #: (Array[Counter]) -> void
      def catch_up(sides)
        errors = {} #: Hash[Counter, Error]
        Experiment::Concurrently.each(sides) do |side|
          Error.blame(side.name) { side.catch_up(@steps, @deadline) }
        rescue Error => error
          errors[side] = error
        end
        first = errors.values_at(*sides).compact.first
        raise first if first
      end

      #: (Counter) -> void
      def check_failures(side)
        failures = side.failures
        return unless failures.size > @plan.settings.allow_errors * side.sent

        raise FailedRequests.new(side.name, failures.size, failures.fetch(0).complaint.to_s)
      end
    end
  end
end
