# frozen_string_literal: true

module Paceline
  module Machine
    # What one test came to, over the rounds of a run.
    class Score
      attr_reader :test #: Test

      # @rbs @rounds: Array[Hash[String, Float]]

      # One for each test of the run that was finished at least once.
      #
      #: (Run::Folder) -> Array[Score]
      def self.all(run)
        rounds = run.measurements(0).map { |part| part.amounts }
        rounds.empty? ? [] : run.endpoints.map { |name| new(Test.new(name), rounds) }
      end

      #: (Test, Array[Hash[String, Float]]) -> void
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
      def rates = values("units").zip(values("wall_s")).map { |units, seconds| units * test.size / seconds.to_f }

      # The standard deviation of those, as a share of their mean.
      #
      #: () -> Float?
      def spread = (Stats::Summary.spread(rates) / Stats::Summary.mean(rates) if rates.size > 1)

      #: (String) -> Float
      def total(name) = values(name).sum(0.0)

      # Two busy cores are 2.
      #
      #: () -> Float
      def cpu_share = (total("user_s") + total("system_s")) / total("wall_s")

      # Whether a test of the disk is not known to have reached one.
      #
      #: () -> bool
      def cached? = test.disk? && total("stored_bytes") < total("units") * ((test.kind == "fsync") ? 4096 : test.size * (1 << 20)) / 2

      #: () -> Hash[String, untyped]
      def to_h
        figures = {"rate" => rate, "spread" => spread, "cpu_share" => cpu_share}
          .merge(%w[wall_s user_s system_s].to_h { |name| [name, total(name)] })
        {"name" => test.name, "unit" => test.unit, **figures.transform_values { |value| Figures.rounded(value) },
         "context_switches" => total("context_switches").round, "rates" => rates.map { |value| Figures.rounded(value) }}
      end

      private

      #: (String) -> Array[Float]
      def values(name) = @rounds.filter_map { |amounts| amounts["#{test.name}.#{name}"] }
    end
  end
end
