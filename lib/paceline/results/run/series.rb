# frozen_string_literal: true

module Paceline
  module Run
    # Measurements that were made elsewhere. run.json holds them as a list of values for each
    # variant. Here they become rounds like any other.
    class Series
      # @rbs @run: Folder

      #: (Folder) -> void
      def initialize(run)
        @run = run
      end

      #: () -> Array[Round]
      def rounds
        series = @run.head.series || {}
        names = @run.variants
        Array.new(series.values.map(&:size).max.to_i) do |index|
          parts = names.filter_map do |name|
            metrics = series[name]&.at(index)
            measurement(name, metrics) if metrics
          end
          Round.new({"index" => index + 1, "seconds" => 0.0}, @run.dir, parts)
        end
      end

      private

      #: (String, Hash[String, Float?]) -> Measurement
      def measurement(name, metrics)
        time = metrics["mean_ms"].to_f
        tally = Tally.new
        tally.add(Load::Sample.new(0, :timed, 0.0, time / 1000), [time], [0.0], 0)
        tally.times.add(time)
        amounts = metrics.compact.transform_values(&:to_f)
        Measurement.new({"name" => name, "amounts" => amounts, "notes" => [], "twins" => {}}, tally)
      end
    end
  end
end
