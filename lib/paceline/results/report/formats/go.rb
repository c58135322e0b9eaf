# frozen_string_literal: true

module Paceline
  module Report
    module Formats
      # Go's benchmark format, as benchstat reads it: a line for each variant in each round.
      class Go < Format
        # By metric: its unit in Go, and the factor that converts to it.
        UNITS = {
          "mean_ms" => ["ns/op", 1e6], "throughput_rps" => ["ops/s", 1.0],
          "allocations" => ["allocs/op", 1.0], "queries" => ["queries/op", 1.0]
        }.freeze #: Hash[String, [String, Float]]

        # The same for other metrics, by the last part of their name.
        SUFFIXES = {
          "ms" => ["ns", 1e6], "s" => ["ns", 1e9], "mb" => ["B", 1048576.0]
        }.freeze #: Hash[String, [String, Float]]

        #: () -> bool
        def includes_warnings? = true

        #: () -> String
        def render
          comments = (result.sentences + warning_lines).map { |text| "# #{text}" }
          cpu = run.host.cpu
          units = run.metrics.map { |metric| unit_line(metric) }
          parts = run.variants.each_index.flat_map { |variant| run.measurements(variant) }
          lines = [*comments, ("cpu: #{cpu}" if cpu), *units, *parts.map { |part| line(part) }]
          lines.compact.map { |text| "#{Figures.printable(text)}\n" }.join
        end

        private

        #: (Metric) -> String
        def unit_line(metric)
          "Unit #{unit(metric).first} better=#{metric.higher_is_better ? "higher" : "lower"}"
        end

        #: (Run::Measurement) -> String?
        def line(part)
          values = run.metrics.filter_map do |metric|
            name, factor = unit(metric)
            value = part.value(metric)
            "#{"%.12g" % (value.to_f * factor).round(6)} #{name}" if value&.finite?
          end
          return if values.empty?

          "#{benchmark_name(part)} #{[part.tally.times.count, 1].max} #{values.join(" ")}"
        end

        # A steady load is part of the name, so that benchstat does not pool different loads.
        #
        #: (Run::Measurement) -> String
        def benchmark_name(part)
          load = part.load
          keys = {"variant" => part.name, "users" => load.users, "rate" => load.rate}.compact
          pairs = keys.map { |key, value| "#{key}=#{escape(value.to_s)}" }
          ["Benchmark#{run.command.capitalize}", *pairs].join("/")
        end

        #: (Metric) -> [String, Float]
        def unit(metric)
          return UNITS.fetch(metric.name) if UNITS.key?(metric.name)

          stem, _, suffix = metric.name.rpartition("_")
          return [metric.name.tr("_", "-"), 1.0] unless SUFFIXES.key?(suffix)

          name, factor = SUFFIXES.fetch(suffix)
          ["#{stem.tr("_", "-")}-#{name}", factor]
        end

        # A space would end the name, a slash would split it, and a final -4 reads as GOMAXPROCS.
        #
        #: (String) -> String
        def escape(name)
          name.gsub(%r{[[:space:]/%]|[[:cntrl:]]|-(?=\d+\z)}) do |char|
            char.bytes.map { |byte| "%%%02X" % byte }.join
          end
        end
      end
    end
  end
end
