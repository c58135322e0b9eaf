# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives each slice to every variant, so that the machine's noise affects all of them alike.
    # They take turns in random order, or share a core.
    class Lockstep
      # A variant that has just had to wait finds the caches empty, which costs a Rails app some
      # milliseconds. So a long turn holds up to so many slices, or so many seconds.
      TURN_SLICES = 5
      TURN_SECONDS = 0.1

      attr_reader :lanes #: Array[Lane]
      attr_reader :responses #: ResponseCheck
      attr_reader :timings #: Timings
      attr_reader :idle_wait #: IdleWait

      # Nil while the variants take turns.
      attr_accessor :shared_core #: SharedCore?

      # For each warm-up slice, the seconds that one request took in each variant.
      attr_reader :warmup_costs #: Array[Array[Float]]

      # @rbs @shuffled: bool
      # @rbs @seed: Integer
      # @rbs @progress: Progress
      # @rbs @orders: Hash[Symbol, Random]
      # @rbs @counts: Hash[Symbol, Integer]
      # @rbs @turn_length: Integer

      # The slices in a long turn, if each takes so many seconds.
      #
      #: (Float) -> Integer
      def self.turn_length(seconds) = (TURN_SECONDS / (seconds + 1e-9)).floor.clamp(1, TURN_SLICES)

      # Each lane of `order` runs all the slices in a row. Returns the efforts of each slice, in the
      # order of `lanes`.
      #
      #: (Array[Lane], Array[Lane], Array[Load::Slice]) { (Lane, Load::Slice) -> Effort }
      #   -> Array[Array[Effort]]
      def self.take_turns(lanes, order, slices)
        turns = order.to_h { |lane| [lane, slices.map { |slice| yield lane, slice }] }
        turns.fetch_values(*lanes).transpose
      end

      #: (Array[Lane], Integer, Progress, ?shuffled: bool) -> void
      def initialize(lanes, seed, progress, shuffled: true)
        @shuffled = shuffled
        @lanes = lanes
        @seed = seed
        @progress = progress
        @responses = ResponseCheck.new(lanes.size)
        @timings = Timings.new
        @idle_wait = IdleWait.new(lanes)
        @orders = Hash.new { |orders, phase| orders[phase] = Seed.random(seed, "order", phase) }
        @counts = Hash.new(0)
        @warmup_costs = []
        @turn_length = 1
      end

      # From now on, variants that take turns run several short slices in a row.
      #
      #: () -> void
      def lengthen_turns
        @turn_length = Lockstep.turn_length(Stats::Summary.median(warmup_costs.map { _1.fetch(0) }))
      end

      # Runs the next slice, or those of a long turn. Each phase has its own seed, so the timed
      # work is the same however long the warm-up was.
      #
      #: (Symbol) -> void
      def step(phase)
        slice = Load::Slice.new(phase, Seed.derive(@seed, phase), count(phase))
        perform(slice).each { |efforts| note(efforts, phase) }
      end

      # Runs timed slices for about `seconds` for each variant, and at least `fewest` in all.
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

      # Runs the extra slices that go with the timed ones so far. A slow action could take the
      # whole budget, so they also end after `seconds`.
      #
      #: (Load::Extra, Float) -> void
      def run_extra(extra, seconds)
        deadline = Clock.now + seconds
        seed = Seed.derive(@seed, "extra slices")
        0.step((count(:timed) * extra.ratio).ceil - 1, @turn_length) do |index|
          perform(Load::Slice.new(:timed, seed, index, extra.actions))
          @progress.tick
          break if Clock.now > deadline
        end
      end

      # The slices of that phase so far.
      #
      #: (Symbol) -> Integer
      def count(phase) = @counts[phase]

      private

      #: (Array[Effort], Symbol) -> void
      def note(efforts, phase)
        @counts[phase] += 1
        works = efforts.map(&:work)
        if phase == :timed
          responses.compare(works)
        else
          warmup_costs << efforts.map(&:cost)
        end
        timings.add(works, timed: phase == :timed) if lanes.size > 1
        idle_wait.adjust
        @progress.tick
      end

      # Returns the efforts of each slice that it ran, in the order of the lanes.
      #
      #: (Load::Slice) -> Array[Array[Effort]]
      def perform(slice)
        order = @shuffled ? lanes.shuffle(random: @orders[slice.phase]) : lanes
        shared = shared_core
        return shared.perform(order, slice, idle_wait.seconds) if shared

        slices = Array.new(@turn_length) { |ahead| slice.later(ahead) }
        Lockstep.take_turns(lanes, order, slices) do |lane, one|
          lane.perform(one, idle_wait.seconds)
        end
      end
    end
  end
end
