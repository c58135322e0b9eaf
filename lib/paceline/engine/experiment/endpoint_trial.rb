# frozen_string_literal: true

module Paceline
  module Experiment
    # What a SharingTrial has seen of one endpoint.
    class EndpointTrial
      # A slice comes before the trial, is shared, or goes by turns. By turns it is cold if the
      # other variants have just had the caches, and that matters.
      #
      # @rbs! type kind = :earlier | :shared | :cold | :alone

      # What is kept of an effort. `ready` is the time for which its threads ran or waited for a
      # core, summed over the threads.
      Cost = Struct.new(
        :seconds, #: Float
        :running, #: Float
        :waiting, #: Float
        :wall, #: Float
        :ready, #: Float
        :tail, #: Float
        :unseen_cpu, #: Float
        :database_cpu, #: Float
        keyword_init: true
      )

      # Less of a variant's time than this, in waiting or in work that the clock misses, cannot
      # bend the answer much.
      NOTABLE = 0.05

      # A variant must not lose more of its time than this to longer waiting.
      MOST_WAITING_GROWTH = 0.2

      # The slices of the trial, each with a cost for each variant.
      attr_reader :shared #: Array[Array[Cost]]
      attr_reader :by_turns #: Array[Array[Cost]]

      # Those by turns that were not cold.
      attr_reader :alone #: Array[Array[Cost]]

      # The slices before the trial. The first visit is always one, as it loads code.
      attr_reader :earlier #: Array[Array[Cost]]

      #: () -> void
      def initialize
        @shared = []
        @by_turns = []
        @alone = []
        @earlier = []
      end

      #: (Array[Effort], kind) -> void
      def add(efforts, kind)
        costs = efforts.map { |effort| cost(effort) }
        return earlier << costs if kind == :earlier || earlier.empty?
        return shared << costs if kind == :shared

        by_turns << costs
        alone << costs if kind == :alone
      end

      # The slices of the trial, or the earlier ones if it had none.
      #
      #: () -> Array[Array[Cost]]
      def slices = (shared.any? || by_turns.any?) ? shared + by_turns : earlier

      # True if a variant waits for something in more than a third of its requests.
      #
      #: () -> bool
      def waits?
        slices.transpose.any? do |own|
          own.count { |cost| cost.waiting > cost.seconds * NOTABLE } * 3 > own.size
        end
      end

      #: () -> bool
      def hides_work?
        slices.transpose.any? { |own| own.sum(&:unseen_cpu) > own.sum(&:seconds) * NOTABLE }
      end

      # True if it was tried both ways, and sharing did not make a variant wait much longer.
      #
      #: () -> bool
      def waits_alike?
        return false if shared.empty? || by_turns.empty?

        shared.transpose.zip(by_turns.transpose).all? do |together, alone|
          longer = mean(together, &:waiting) - mean(alone.to_a, &:waiting)
          longer < mean(alone.to_a, &:seconds) * MOST_WAITING_GROWTH
        end
      end

      # Each variant's share of what a database server did for all, when they took turns.
      #
      #: () -> Array[Float]
      def database_shares
        sums = (by_turns.any? ? by_turns : slices).transpose.map do |own|
          by_turns.any? ? own.sum(1e-9, &:database_cpu) : 1.0
        end
        total = sums.sum(0.0) #: Float
        sums.map { |sum| sum / total }
      end

      private

      #: (Array[Cost]) { (Cost) -> Float } -> Float
      def mean(own, &value) = Stats::Summary.mean(own.map(&value))

      #: (Effort) -> Cost
      def cost(effort)
        Cost.new(seconds: effort.seconds, running: effort.running,
          waiting: effort.seconds - effort.running, tail: effort.tail,
          wall: effort.laps.sum(0.0) { |lap| lap.wall + lap.late },
          ready: effort.laps.sum(0.0) { |lap| lap.ran + lap.queued },
          unseen_cpu: effort.unseen_cpu, database_cpu: effort.database_cpu)
      end
    end
  end
end
