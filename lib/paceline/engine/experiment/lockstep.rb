# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives each slice to every variant in turn, in random order, so that the
    # machine's noise hits all alike.
    class Lockstep
      attr_reader :lanes #: Array[Lane]
      attr_reader :twins #: Twins
      attr_reader :timings #: Timings
      attr_reader :quiet #: Quiet

      # For each slice of the warm-up, the seconds that a request took each variant.
      attr_reader :warmup_costs #: Array[Array[Float]]

      # @rbs @shuffled: bool
      # @rbs @seed: Integer
      # @rbs @progress: Progress
      # @rbs @order: Hash[Symbol, Random]
      # @rbs @counts: Hash[Symbol, Integer]

      #: (Array[Lane], Integer, Progress, ?shuffled: bool) -> void
      def initialize(lanes, seed, progress, shuffled: true)
        @shuffled = shuffled
        @lanes = lanes
        @seed = seed
        @progress = progress
        @twins = Twins.new(lanes.size)
        @timings = Timings.new
        @quiet = Quiet.new(lanes)
        @order = Hash.new { |orders, phase| orders[phase] = Seed.random(seed, "order", phase) }
        @counts = Hash.new(0)
        @warmup_costs = []
      end

      # Runs the next slice. Each phase has a seed of its own, so the timed work is
      # the same however long the warm-up was.
      #
      #: (Symbol) -> void
      def step(phase)
        slice = Load::Slice.new(phase, Seed.derive(@seed, phase), (@counts[phase] += 1) - 1)
        works = (@shuffled ? lanes.shuffle(random: @order[phase]) : lanes).to_h { |lane| [lane, lane.perform(slice, quiet.seconds)] }
        in_order = works.fetch_values(*lanes)
        (phase == :timed) ? twins.compare(in_order) : warmup_costs << in_order.map { |work| work.seconds / [work.done, 1.0].max }
        timings.add(in_order, timed: phase == :timed) if lanes.size > 1
        quiet.adjust
        @progress.tick
      end

      # Timed slices, for about that long for each variant, and at least `fewest`.
      #
      #: (Float, ?Integer) -> void
      def run_for(seconds, fewest = 1)
        deadline = Clock.now + seconds * lanes.size
        step(:timed) while Clock.now < deadline || count(:timed) < fewest
      end

      # Runs timed slices until every subject says that it has finished.
      #
      #: () -> void
      def run_until_finished
        step(:timed)
        step(:timed) until lanes.all? { |lane| lane.subject.finished? }
      end

      #: (Symbol) -> Integer
      def count(phase) = @counts[phase]
    end
  end
end
