# frozen_string_literal: true

module Paceline
  module Report
    # Go's benchmark format, as benchstat reads it: a line for each variant in each round.
    module Go
      # A metric's unit there, and what to multiply its value by.
      UNITS = {
        "mean_ms" => ["ns/op", 1e6], "throughput_rps" => ["ops/s", 1.0],
        "allocations" => ["allocs/op", 1.0], "queries" => ["queries/op", 1.0]
      }.freeze #: Hash[String, [String, Float]]
      ENDINGS = {"ms" => ["ns", 1e6], "s" => ["ns", 1e9], "mb" => ["B", 1048576.0]}.freeze #: Hash[String, [String, Float]]

      class << self
        #: (Result) -> String
        def render(result)
          run = result.run
          results = run.variants.each_index.flat_map { |variant| run.measurements(variant).filter_map { |part| line(run, part) } }
          [
            *result.sentences.map { |sentence| "# #{sentence}" },
            *result.warnings.map { |code, message| "# Warning (#{code}): #{message}" },
            *run.head["host"].to_h.slice("cpu").compact.map { |key, value| "#{key}: #{value}" },
            *run.metrics.map { |metric| "Unit #{unit(metric).first} better=#{metric.higher_is_better ? "higher" : "lower"}" },
            *results
          ].map { |text| "#{Figures.printable(text)}\n" }.join
        end

        private

        # The steps of a climb are no repeats of each other, so a steady load is part of the name.
        #
        #: (Run::Folder, Run::Measurement) -> String?
        def line(run, part)
          values = run.metrics.filter_map do |metric|
            name, factor = unit(metric)
            value = part.value(metric)
            "#{"%.12g" % (value.to_f * factor).round(6)} #{name}" if value&.finite?
          end
          keys = {"variant" => part.record.fetch("name")}.merge(part.load.slice("users", "rate").compact)
          name = ["Benchmark#{run.head["command"].to_s.capitalize}", *keys.map { |key, value| "#{key}=#{escape(value.to_s)}" }].join("/")
          "#{name} #{[part.tally.times.count, 1].max} #{values.join(" ")}" if values.any?
        end

        #: (Metric) -> [String, Float]
        def unit(metric)
          UNITS.fetch(metric.name) do
            stem, _, ending = metric.name.rpartition("_")
            name, factor = ENDINGS[ending]
            (name && factor) ? ["#{stem.tr("_", "-")}-#{name}", factor] : [metric.name.tr("_", "-"), 1.0]
          end
        end

        # Space ends a name, a slash ends a part of it, and a final -4 would be read as GOMAXPROCS.
        #
        #: (String) -> String
        def escape(name) = name.gsub(%r{[[:space:]/%]|[[:cntrl:]]|-(?=\d+\z)}) { |char| char.bytes.map { |byte| "%%%02X" % byte }.join }
      end
    end
  end
end
