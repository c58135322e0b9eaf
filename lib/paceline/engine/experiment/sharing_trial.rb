# frozen_string_literal: true

module Paceline
  module Experiment
    # Finds out whether sharing a core keeps these variants' times true, and what it costs them.
    # A coin decides for each slice of the trial whether the variants share it or take turns.
    class SharingTrial
      # What the trial keeps of an effort. `ready` is the time for which its threads ran or waited
      # for a core, summed over the threads.
      Cost = Struct.new(
        :seconds, #: Float
        :running, #: Float
        :wall, #: Float
        :ready, #: Float
        :tail, #: Float
        :unseen_cpu, #: Float
        :database_cpu, #: Float
        keyword_init: true
      )

      # One slice, with a cost for each variant.
      Row = Struct.new(
        :endpoint, #: Integer
        :shared, #: bool
        :costs #: Array[Cost]
      )

      # A trial needs this many slices. It is complete when they are worth so many comparisons.
      FEWEST_SLICES = 6
      COMPARISONS = 4

      # Quicker slices follow each other closely enough by turns, and the clock would disturb them.
      SHORTEST = 0.002

      # These shares of a variant's time are too much: work after its responses, and work in
      # threads or processes that end before they can be seen.
      MOST_TAIL = 0.1
      MOST_UNSEEN = 0.02

      # Sharing may change a variant's waiting by this share of its time, or of the waiting.
      # Less waiting than the first share is not looked at.
      LEAST_WAITING = 0.02
      MOST_WAITING_CHANGE = 0.05
      MOST_WAITING_GROWTH = 0.15

      # What sharing may do to CPU time. Less means that the app works until a time on the clock.
      INFLATIONS = (0.8..1.8) #: Range[Float]

      # The inflation that is usual, and how much it varies, as logs. A short trial is noisy, so
      # it is weighed against this.
      USUAL_INFLATION = Math.log(1.15)
      USUAL_SPREAD = 0.15

      # @rbs @variants: Integer
      # @rbs @rows: Array[Row]
      # @rbs @opening: Array[Float]
      # @rbs @visited: Hash[Integer, bool]

      #: (Integer) -> void
      def initialize(variants)
        @variants = variants
        @rows = []
        @opening = []
        @visited = {}
      end

      # A slice before the trial.
      #
      #: (Array[Effort]) -> void
      def open(efforts)
        @opening << efforts.fetch(0).running
        first_visit?(efforts)
      end

      # An endpoint's first visit loads code, and is left out.
      #
      #: (Array[Effort], shared: bool) -> void
      def add(efforts, shared:)
        return if first_visit?(efforts) || efforts.any? { |effort| effort.work.done.zero? }

        @rows << Row.new(endpoint(efforts), shared, efforts.map { |effort| cost(effort) })
      end

      # The CPU time of a typical slice of the opening.
      #
      #: () -> Float
      def typical_seconds = @opening.empty? ? 0.0 : Stats::Summary.median(@opening)

      #: () -> bool
      def complete? = cpu_contrast.size >= COMPARISONS

      # How many times as much CPU time a slice takes when the core is shared.
      #
      #: () -> Float
      def inflation
        found = cpu_contrast
        trust = 1 / (1 + (found.error / USUAL_SPREAD)**2)
        Math.exp(trust * found.difference + (1 - trust) * USUAL_INFLATION).clamp(INFLATIONS)
      end

      # Each variant's share of what a database server did for all, when they took turns.
      #
      #: () -> Array[Float]
      def database_shares
        alone = @rows.reject(&:shared)
        sums = Array.new(@variants) do |variant|
          alone.sum(1e-9) { |row| row.costs.fetch(variant).database_cpu }
        end
        sums.map { |sum| sum / sums.sum }
      end

      # For each shared slice, the seconds that it took in each variant.
      #
      #: () -> Array[Array[Float]]
      def shared_seconds = @rows.select(&:shared).map { |row| row.costs.map(&:seconds) }

      # Why the variants must take turns, or nil. `quiet` is the IdleWait's length.
      #
      #: (Float) -> Symbol?
      def objection(quiet)
        return :too_few_requests if @rows.size < FEWEST_SLICES

        all = costs(@rows)
        return :quick_requests if all.all? { |own| mean(own, &:seconds) < SHORTEST }
        return :several_cores if all.any? { |own| parallel?(own) }
        return :child_processes if all.any? { |own| share(own, &:unseen_cpu) > MOST_UNSEEN }
        return :later_work if quiet.positive? || all.any? { |own| long_tail?(own) }
        return :waiting_differs if @variants.times.any? { |variant| waits_otherwise?(variant) }

        :cpu_differs if odd_inflation?
      end

      private

      #: (Array[Effort]) -> Integer
      def endpoint(efforts) = efforts.fetch(0).work.samples.first&.endpoint.to_i

      #: (Array[Effort]) -> bool
      def first_visit?(efforts)
        known = @visited.key?(endpoint(efforts))
        @visited[endpoint(efforts)] = true
        !known
      end

      #: (Effort) -> Cost
      def cost(effort)
        Cost.new(seconds: effort.seconds, running: effort.running, tail: effort.tail,
          wall: effort.laps.sum(0.0) { |lap| lap.wall + lap.late },
          ready: effort.laps.sum(0.0) { |lap| lap.ran + lap.queued },
          unseen_cpu: effort.unseen_cpu, database_cpu: effort.database_cpu)
      end

      # A list for each variant.
      #
      #: (Array[Row]) -> Array[Array[Cost]]
      def costs(rows) = rows.map(&:costs).transpose

      #: (Array[Cost]) { (Cost) -> Float } -> Float
      def mean(own, &) = own.sum(0.0, &) / own.size

      #: (Array[Cost]) { (Cost) -> Float } -> Float
      def share(own, &) = mean(own, &) / mean(own, &:seconds)

      #: (Array[Cost]) -> bool
      def parallel?(own) = mean(own, &:ready) > Pinning::PARALLEL * mean(own, &:wall)

      #: (Array[Cost]) -> bool
      def long_tail?(own) = share(own, &:tail) > MOST_TAIL && mean(own, &:tail) > SHORTEST / 2

      #: () -> bool
      def odd_inflation?
        found = cpu_contrast
        low, high = [-1, 1].map { |side| Math.exp(found.difference + side * 2 * found.error) }
        high.to_f < INFLATIONS.begin || low.to_f > INFLATIONS.end
      end

      # A millisecond is added, as the ratio of less CPU time than that is only noise.
      #
      #: () -> Stats::Contrast
      def cpu_contrast
        contrast { |row| Stats::Summary.mean(row.costs.map { Math.log(_1.running + 0.001) }) }
      end

      # Variants that queue for something outside, such as a lock or a server with one thread,
      # wait for each other. That would hide their difference, so it must be shown not to happen.
      #
      #: (Integer) -> bool
      def waits_otherwise?(variant)
        typical = @rows.group_by(&:endpoint).transform_values { |rows| typical(rows, variant) }
        found = contrast do |row|
          running, waiting = typical.fetch(row.endpoint)
          waiting.zero? ? 0.0 : Math.log(running + waiting(row, variant))
        end
        shares = @rows.map { |row| typical.fetch(row.endpoint) }.map { _2 / (_1 + _2) }
        share = Stats::Summary.mean(shares)
        may_be = [found.difference.abs + found.error, share].min
        at_least = found.difference - 2.5 * found.error
        may_be > MOST_WAITING_CHANGE || at_least > [share, LEAST_WAITING].max * MOST_WAITING_GROWTH
      end

      # An endpoint's usual time on the core, and its usual waiting if that is worth a look.
      #
      #: (Array[Row], Integer) -> [Float, Float]
      def typical(rows, variant)
        running = Stats::Summary.median(rows.map { |row| row.costs.fetch(variant).running }) + 1e-6
        waits = rows.map { |row| waiting(row, variant) }.sort
        waiting = waits.fetch((waits.size - 1) * 2 / 3)
        [running, (waiting > running * LEAST_WAITING) ? waiting : 0.0]
      end

      #: (Row, Integer) -> Float
      def waiting(row, variant)
        cost = row.costs.fetch(variant)
        cost.seconds - cost.running
      end

      # The block's value in the shared slices, against that by turns.
      #
      #: () { (Row) -> Float } -> Stats::Contrast
      def contrast(&value)
        kinds = @rows.group_by(&:endpoint).values.map do |rows|
          [rows.reject(&:shared).map(&value), rows.select(&:shared).map(&value)]
        end #: Array[[Array[Float], Array[Float]]]
        Stats::Contrast.new(kinds)
      end
    end
  end
end
