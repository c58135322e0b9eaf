# frozen_string_literal: true

module Paceline
  module Capacity
    # The steps that one variant has taken, from the lowest load to the highest.
    class VariantSteps
      # One round of steady load.
      class Step
        attr_reader :round #: Integer
        attr_reader :measurement #: Run::Measurement

        # How it missed the target, in words.
        attr_reader :misses #: Array[String]

        #: (Integer, Run::Measurement, Slo) -> void
        def initialize(round, measurement, slo)
          @round = round
          @measurement = measurement
          @misses = slo.misses(measurement)
        end

        #: () -> Ladder::load
        def load = measurement.load.rate || measurement.load.users.to_i

        #: () -> bool
        def holds? = misses.empty?

        #: () -> String
        def label = measurement.load.to_s

        #: () -> String
        def outcome = holds? ? "holds" : misses.join(", ")
      end

      attr_reader :name #: String
      attr_reader :steps #: Array[Step]

      # @rbs @slo: Slo

      # A step that a signal cut short is left out.
      #
      #: (String, Run::Folder, Slo) -> void
      def initialize(name, run, slo)
        @name = name
        @slo = slo
        taken = run.rounds.filter_map do |round|
          measurement = round.of(name).first
          Step.new(round.index, measurement, slo) if measurement && !measurement.load.signal
        end
        @steps = taken.sort_by(&:load)
      end

      # The highest step below the first one that missed the target.
      #
      #: () -> Step?
      def best = steps.take_while(&:holds?).last

      #: () -> Step?
      def failure = steps.find { |step| !step.holds? }

      # What set the limit. A server that rejects requests answers at once, which keeps any
      # generator busy. That is not the generator's limit.
      #
      #: () -> (:server | :generator | :ladder)
      def limit
        failed = failure&.measurement
        return :ladder unless failed

        (failed.generator_bound? && !@slo.refused?(failed)) ? :generator : :server
      end
    end
  end
end
