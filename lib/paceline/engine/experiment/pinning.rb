# frozen_string_literal: true

module Paceline
  module Experiment
    # With one user, holds all variants to one core and the generator to the
    # others. Cores differ in speed and in neighbours, and the scheduler would
    # leave each variant on its own one.
    class Pinning
      # More CPU time than this for each second means work on several cores at once.
      PARALLEL = 1.15

      # @rbs @lanes: Array[Lane]
      # @rbs @index: Integer
      # @rbs @cores: Array[Integer]
      # @rbs @held: bool

      #: (Array[Lane], Integer) -> void
      def initialize(lanes, index)
        @lanes = lanes
        @index = index
        @cores = Sandbox::Cores.allowed
        @held = false
      end

      # The core, if they are now on one. A variant that used several in the warm-up keeps them.
      #
      #: () -> Integer?
      def pin
        return if @cores.size < 2 || @lanes.any? { |lane| lane.subject.pids.empty? || parallel?(lane.totals) }

        core = @cores.fetch(@index % @cores.size)
        @held = Sandbox::Cores.pin([Process.pid], @cores - [core])
        core if @held && @lanes.map { |lane| Sandbox::Cores.pin(lane.subject.pids, [core]) }.all?
      end

      # The next round's servers inherit the generator's cores.
      #
      #: () -> void
      def release
        Sandbox::Cores.pin([Process.pid], @cores) if @held
      end

      private

      #: (Hash[String, Float]) -> bool
      def parallel?(totals) = totals["working_cpu_s"] > PARALLEL * (totals["wall_s"] + totals["tail_s"])
    end
  end
end
