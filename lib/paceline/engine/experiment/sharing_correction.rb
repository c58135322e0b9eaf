# frozen_string_literal: true

module Paceline
  module Experiment
    # Turns the times of a slice on a shared core into those that each variant would have alone.
    #
    # Sharing makes CPU time `inflation` times as long, as each variant empties the other's caches.
    # The slowest variant does its last part alone, so that part is left as it is. That is right
    # for plain added work. Stats::Allowance widens the interval for other kinds of change.
    class SharingCorrection
      # @rbs @inflation: Float

      #: (Float) -> void
      def initialize(inflation)
        @inflation = inflation
      end

      # A database server's CPU time cannot be told apart while it works for all. It is split by
      # the `database_shares` that the variants had at this endpoint when they took turns.
      #
      #: (Array[Effort], Array[Float]) -> void
      def apply(efforts, database_shares)
        together = efforts.map(&:running).max(2).fetch(-1)
        database_cpu = efforts.sum(0.0, &:database_cpu)
        efforts.each_with_index do |effort, index|
          effort.shorten(share(effort.running, together))
          effort.database_cpu = database_cpu * database_shares.fetch(index)
          effort.wall = effort.seconds + effort.generator_cpu
        end
      end

      private

      #: (Float, Float) -> Float
      def share(running, together)
        return 1 / @inflation unless running > together

        (together / @inflation + running - together) / running
      end
    end
  end
end
