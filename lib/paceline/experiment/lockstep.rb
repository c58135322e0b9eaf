# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives each slice to every variant in turn, in random order, so that the
    # machine's noise hits all alike.
    class Lockstep
      attr_reader :lanes #: Array[Lane]
      attr_reader :twins #: Twins
      attr_reader :quiet #: Quiet

      # @rbs @seed: Integer
      # @rbs @progress: Progress
      # @rbs @order: Hash[Symbol, Random]
      # @rbs @counts: Hash[Symbol, Integer]

      #: (Array[Lane], Integer, Progress) -> void
      def initialize(lanes, seed, progress)
        @lanes = lanes
        @seed = seed
        @progress = progress
        @twins = Twins.new(lanes.size)
        @quiet = Quiet.new(lanes)
        @order = Hash.new { |orders, phase| orders[phase] = Seed.random(seed, "order", phase) }
        @counts = Hash.new(0)
      end

      # Runs the next slice. Each phase has a seed of its own, so the timed work is
      # the same however long the warm-up was.
      #
      #: (Symbol) -> void
      def step(phase)
        slice = Slice.new(phase, Seed.derive(@seed, phase), (@counts[phase] += 1) - 1)
        works = lanes.shuffle(random: @order[phase]).to_h { |lane| [lane, lane.perform(slice, quiet.seconds)] }
        twins.compare(works.fetch_values(*lanes)) if phase == :timed
        quiet.adjust
        @progress.tick
      end

      #: (Symbol) -> Integer
      def count(phase) = @counts[phase]
    end
  end
end
