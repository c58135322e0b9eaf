# frozen_string_literal: true

module Paceline
  module Machine
    # The result of one test, over all rounds of a run.
    class Score
      TIMES = %w[wall_s user_s system_s].freeze #: Array[String]

      attr_reader :test #: SpeedTest

      # @rbs @rounds: Array[Hash[String, Float]]

      # One for each test of the run that was finished at least once.
      #
      #: (Run::Folder) -> Array[Score]
      def self.all(run)
        rounds = run.measurements(0).map(&:amounts)
        rounds.empty? ? [] : run.endpoints.map { |name| new(SpeedTest.new(name), rounds) }
      end

      #: (SpeedTest, Array[Hash[String, Float]]) -> void
      def initialize(test, rounds)
        @test = test
        @rounds = rounds
      end

      # All of its work over all of its time, so that a stall counts in full.
      #
      #: () -> Float
      def rate = total("units") * test.size / total("wall_s")

      # The rate of each round.
      #
      #: () -> Array[Float]
      def rates
        rounds = values("units").zip(values("wall_s"))
        rounds.map { |units, seconds| units * test.size / seconds.to_f }
      end

      # The standard deviation of the rates, as a share of their mean.
      #
      #: () -> Float?
      def spread = (Stats::Summary.spread(rates) / Stats::Summary.mean(rates) if rates.size > 1)

      #: (String) -> Float
      def total(name) = values(name).sum(0.0)

      # Two busy cores are 2.
      #
      #: () -> Float
      def cpu_share = (total("user_s") + total("system_s")) / total("wall_s")

      # True if a disk test may have used only memory: under half of its bytes reached a disk.
      #
      #: () -> bool
      def cached? = test.disk? && total("stored_bytes") < total("units") * test.bytes / 2

      #: () -> Integer
      def context_switches = total("context_switches").round

      #: () -> Run::Record::json
      def to_h
        {
          "name" => test.name, "unit" => test.unit, "rate" => Figures.rounded(rate),
          "spread" => Figures.rounded(spread), "cpu_share" => Figures.rounded(cpu_share),
          **TIMES.to_h { |name| [name, Figures.rounded(total(name))] },
          "context_switches" => context_switches, "rates" => rates.map { Figures.rounded(_1) }
        }
      end

      private

      #: (String) -> Array[Float]
      def values(name) = @rounds.filter_map { |amounts| amounts["#{test.name}.#{name}"] }
    end
  end
end
