# frozen_string_literal: true

module Paceline
  module Run
    # Measurements that were made elsewhere. A run keeps them in run.json, by variant,
    # as a list of metrics for each round; here they become rounds like any other.
    class Series
      # @rbs @run: Folder

      #: (Folder) -> void
      def initialize(run)
        @run = run
      end

      #: () -> Array[Round]
      def rounds
        series = @run.head.fetch("series")
        Array.new(series.values.map(&:size).max.to_i) do |index|
          parts = @run.variants.filter_map { |name| series.dig(name, index)&.then { |metrics| measurement(name, metrics) } }
          Round.new(@run.dir, {"index" => index + 1, "seconds" => 0.0, "variants" => parts.map(&:record)}, parts)
        end
      end

      private

      #: (String, Hash[String, untyped]) -> Measurement
      def measurement(name, metrics)
        time = (metrics["mean_ms"] || 0).to_f
        tally = Tally.new
        tally.add(Load::Sample.new(0, :timed, 0.0, time / 1000), [time], [0.0], 0)
        tally.times.add(time)
        Measurement.new({"name" => name, "amounts" => metrics.compact.transform_values(&:to_f), "notes" => [], "twins" => {}}, tally)
      end
    end
  end
end
