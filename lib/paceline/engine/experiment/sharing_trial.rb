# frozen_string_literal: true

module Paceline
  module Experiment
    # Finds out where sharing a core keeps these variants' times true, and what it costs them.
    # Each endpoint gets about as many slices on the shared core as by turns.
    class SharingTrial
      # @rbs! type slice = Array[EndpointTrial::Cost]

      # A trial needs this many slices. It is complete when they are worth so many comparisons.
      FEWEST_SLICES = 6
      COMPARISONS = 5

      # The objections that rest on noisy times.
      BY_CHANCE = %i[cpu_differs waiting_differs].freeze #: Array[Symbol?]

      # Quicker slices follow each other closely enough by turns, and the clock would disturb them.
      SHORTEST = 0.002

      # These shares of a variant's time are too much: work after its responses, and endpoints
      # that have to go by turns.
      MOST_TAIL = 0.1
      MOST_BY_TURNS = 0.5

      # Over all endpoints that wait, sharing may change the time by this share through waiting.
      MOST_WAITING_CHANGE = 0.1

      # The variants' typical waiting may differ by this share of a slice's time.
      MOST_EXTRA_WAITING = 0.03

      # What sharing may do to CPU time. Less means that the app works until a time on the clock.
      INFLATIONS = (0.8..2.0) #: Range[Float]

      # The inflation that is usual, and how much it varies, as logs. A short trial is noisy, so
      # it is weighed against this.
      USUAL_INFLATION = Math.log(1.25)
      USUAL_SPREAD = 0.15

      # @rbs @variants: Array[Integer]
      # @rbs @coin: Random
      # @rbs @endpoints: Hash[Integer?, EndpointTrial]

      #: (Integer, Random) -> void
      def initialize(variants, coin)
        @variants = (0...variants).to_a
        @coin = coin
        @endpoints = {}
      end

      # Whether the trial's next slice of this endpoint is to be shared.
      #
      #: (Integer?) -> bool
      def share_next?(endpoint)
        seen = @endpoints[endpoint] || EndpointTrial.new
        lead = seen.by_turns.size - seen.shared.size
        lead.zero? ? @coin.rand(2).zero? : lead.positive?
      end

      # How many slices each variant is to run in a row, when they take turns.
      #
      #: () -> Integer
      def turn_length = Lockstep.turn_length(typical_seconds)

      #: (Integer?, Array[Effort], EndpointTrial::kind) -> void
      def add(endpoint, efforts, kind)
        return if efforts.any? { |effort| effort.work.done.zero? }

        (@endpoints[endpoint] ||= EndpointTrial.new).add(efforts, kind)
      end

      # The CPU time of the baseline's typical slice.
      #
      #: () -> Float
      def typical_seconds
        running = slices.map { |slice| slice.fetch(0).running }
        running.empty? ? 0.0 : Stats::Summary.median(running)
      end

      # A round by turns takes far longer than more slices of the trial, and so the trial goes on
      # while it has an objection that noise can cause.
      #
      #: () -> bool
      def complete? = cpu_contrast.size >= COMPARISONS && !BY_CHANCE.include?(objection(0.0))

      # How many times as much CPU time a slice takes on a shared core as in a long turn.
      #
      #: () -> Float
      def inflation
        found = cpu_contrast
        trust = 1 / (1 + (found.error / USUAL_SPREAD)**2)
        Math.exp(trust * found.difference + (1 - trust) * USUAL_INFLATION).clamp(INFLATIONS)
      end

      # How much larger a variant's log ratio to the baseline was in long turns than on the shared
      # core, and the standard error of that. Nil if the trial cannot tell.
      #
      #: (Integer) -> [Float, Float]?
      def gap(variant)
        found = contrast(@endpoints.values, warm: true) do |slice|
          Math.log((slice.fetch(variant).seconds + 1e-9) / (slice.fetch(0).seconds + 1e-9))
        end
        [-found.difference, found.error] if found.error.finite?
      end

      # The endpoints that may share the core. Variants that queue for something outside, such as
      # a lock or a server with one thread, would wait for each other and so hide their difference.
      # An endpoint that waits must be shown not to do that.
      #
      #: () -> Hash[Integer?, EndpointTrial]
      def cleared
        alike = waiting_alike?
        @endpoints.reject do |_, seen|
          seen.hides_work? || (seen.waits? && !(alike && seen.waits_alike?))
        end
      end

      # Why the variants must always take turns, or nil. `quiet` is the IdleWait's length.
      #
      #: (Float) -> Symbol?
      def objection(quiet)
        return :too_few_requests if slices.size < FEWEST_SLICES

        all = slices.transpose
        return :quick_requests if all.all? { |own| own.sum(&:seconds) < SHORTEST * own.size }
        return :several_cores if all.any? { |own| parallel?(own) }
        return :later_work if quiet.positive? || all.any? { |own| long_tail?(own) }
        return :waits_longer if waits_longer?
        return :cpu_differs if odd_inflation? || unequal_inflation?

        mostly_by_turns
      end

      private

      #: (?Array[EndpointTrial]) -> Array[slice]
      def slices(endpoints = @endpoints.values) = endpoints.flat_map(&:slices)

      #: (Array[EndpointTrial]) -> Float
      def seconds(endpoints) = slices(endpoints).flatten.sum(0.0, &:seconds)

      #: () -> Symbol?
      def mostly_by_turns
        others = @endpoints.values - cleared.values
        return if seconds(others) <= seconds(@endpoints.values) * MOST_BY_TURNS

        others.any?(&:hides_work?) ? :child_processes : :waiting_differs
      end

      #: (slice) -> bool
      def parallel?(own) = own.sum(0.0, &:ready) > Pinning::PARALLEL * own.sum(0.0, &:wall)

      # A child process that has ended looks like a tail, and is none.
      #
      #: (slice) -> bool
      def long_tail?(own)
        tail = own.sum(0.0) { |cost| [cost.tail - cost.unseen_cpu, 0.0].max }
        tail > [own.sum(0.0, &:seconds) * MOST_TAIL, own.size * SHORTEST / 2].max
      end

      # Alone, a wait also costs the waking of a core and the filling of its caches. A shared core
      # hides both. A change of this size is soon found by turns.
      #
      #: () -> bool
      def waits_longer?
        all = slices
        @variants.drop(1).any? do |variant|
          shares = all.map do |slice|
            (slice.fetch(variant).waiting - slice.fetch(0).waiting) / (slice.fetch(0).seconds + 1e-9)
          end
          error = Stats::Summary.usual_spread(shares) / Math.sqrt(shares.size)
          Stats::Summary.median(shares).abs > [MOST_EXTRA_WAITING, 3 * error].max
        end
      end

      #: () -> bool
      def odd_inflation?
        found = cpu_contrast
        low, high = [-1, 1].map { |side| Math.exp(found.difference + side * 2 * found.error) }
        high.to_f < INFLATIONS.begin || low.to_f > INFLATIONS.end
      end

      # Part of a large difference is run alone, and so is not inflated. Beyond that, sharing
      # must not change a variant's ratio to the baseline.
      #
      #: () -> bool
      def unequal_inflation?
        @variants.drop(1).any? do |variant|
          found = contrast(@endpoints.values) { |slice| cpu_ratio(slice, variant) }
          change = Stats::Summary.mean(slices.map { |slice| cpu_ratio(slice, variant) })
          found.difference.abs - 3 * found.error > change.abs * (inflation - 1).abs + 0.01
        end
      end

      #: (slice, Integer) -> Float
      def cpu_ratio(slice, variant) = log_cpu(slice.fetch(variant)) - log_cpu(slice.fetch(0))

      # Only the quickest variant has company for all of its time.
      #
      #: () -> Stats::Contrast
      def cpu_contrast
        all = slices
        quickest = @variants.min_by { |one| all.sum(0.0) { |slice| log_cpu(slice.fetch(one)) } }
        contrast(@endpoints.values, warm: true) { |slice| log_cpu(slice.fetch(quickest.to_i)) }
      end

      # A millisecond is added, as the ratio of less CPU time than that is only noise.
      #
      #: (EndpointTrial::Cost) -> Float
      def log_cpu(cost) = Math.log(cost.running + 0.001)

      # Each waiting time is added to its endpoint's usual CPU time, so that a core's changing
      # speed does not hide a change in the waiting.
      #
      #: () -> bool
      def waiting_alike?
        waiting = @endpoints.values.select(&:waits?)
        @variants.all? do |variant|
          found = contrast(waiting) do |slice, seen|
            usual = Stats::Summary.median(seen.slices.map { _1.fetch(variant).running })
            Math.log(usual + slice.fetch(variant).waiting + 1e-9)
          end
          found.difference.abs + found.error <= MOST_WAITING_CHANGE
        end
      end

      # The block's value in the shared slices, against that by turns. `warm` leaves out cold ones.
      #
      #: (Array[EndpointTrial], ?warm: bool) { (slice, EndpointTrial) -> Float } -> Stats::Contrast
      def contrast(endpoints, warm: false)
        kinds = endpoints.map do |seen|
          turns = warm ? seen.alone : seen.by_turns
          [turns.map { yield _1, seen }, seen.shared.map { yield _1, seen }]
        end #: Array[[Array[Float], Array[Float]]]
        Stats::Contrast.new(kinds)
      end
    end
  end
end
