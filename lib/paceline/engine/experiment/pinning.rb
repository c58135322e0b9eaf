# frozen_string_literal: true

module Paceline
  module Experiment
    # With one user, pins all variants to one core, and the load generator to the other cores.
    # Cores differ in speed, and the scheduler would leave each variant on a core of its own.
    class Pinning
      # A variant that uses more CPU seconds than this per second works on several cores.
      PARALLEL = 1.15

      # @rbs @lanes: Array[Lane]
      # @rbs @index: Integer
      # @rbs @cores: Array[Integer]
      # @rbs @pinned: bool

      #: (Array[Lane], Integer) -> void
      def initialize(lanes, index)
        @lanes = lanes
        @index = index
        @cores = Sandbox::Cores.allowed
        @pinned = false
      end

      # Returns the core, or nil if they are not pinned.
      # Nothing is pinned if a variant used several cores in the warm-up.
      #
      #: () -> Integer?
      def pin
        return if @cores.size < 2
        return if @lanes.any? { |lane| lane.subject.pids.empty? || parallel?(lane.totals) }

        core = @cores.fetch(@index % @cores.size)
        @pinned = Sandbox::Cores.pin([Process.pid], @cores - [core])
        return unless @pinned

        pinned = @lanes.map { |lane| Sandbox::Cores.pin(lane.subject.pids, [core]) }
        core if pinned.all?
      end

      # Gives the generator all cores again, because the next round's servers inherit its cores.
      #
      #: () -> void
      def release
        Sandbox::Cores.pin([Process.pid], @cores) if @pinned
      end

      private

      #: (Totals) -> bool
      def parallel?(totals) = totals.working_cpu_s > PARALLEL * (totals.wall_s + totals.tail_s)
    end
  end
end
