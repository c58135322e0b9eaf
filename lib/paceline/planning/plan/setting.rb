# frozen_string_literal: true

module Paceline
  module Plan
    # One setting that a flag or a key of paceline.yml gives. This table is the
    # one source of both, and of their help.
    class Setting
      attr_reader :name #: String
      attr_reader :example #: String
      attr_reader :help #: String

      # @rbs @reader: ^(String) -> untyped

      #: (String, String, String) { (String) -> untyped } -> void
      def initialize(name, example, help, &reader)
        @name = name
        @example = example
        @help = help
        @reader = reader
      end

      #: () -> String
      def flag = "--#{name.tr("_", "-")}"

      #: (String) -> untyped
      def read(text) = @reader.call(text)

      ALL = [
        new("users", "N", "Concurrent users (default 1)") { |text| Quantity.count(text, 1..10_000) },
        new("rate", "N", "Arrivals a second, in place of --users") { |text| Quantity.positive(text, max: 1_000_000) },
        new("rounds", "N", "Exactly N rounds (default: until decided; a few for one variant)") { |text| Quantity.count(text, 1..9999) },
        new("budget", "15m", "Time for all rounds, unless --rounds is given") { |text| Quantity.seconds(text) },
        new("round_time", "TIME", "Measured time for each variant in a round (default: automatic)") do |text|
          Quantity.seconds(text) unless text.casecmp?("auto")
        end,
        new("warmup", "auto|N", "Warm-up requests in each round (default: until times level off); for a command, runs at the start") do |text|
          Quantity.count(text, 0..10_000_000) unless text.casecmp?("auto")
        end,
        new("margin", "2%", "Changes within this count as the same") { |text| Quantity.fraction(text, 0.0..99.0) },
        new("confidence", "95%", "Confidence of the intervals") { |text| Quantity.fraction(text, 50.0..99.9999) },
        new("seed", "N", "The same seed gives the same requests (default: random)") { |text| Quantity.count(text, 0..(1 << 64)) },
        new("metric", "NAME", "The metric that decides (default mean_ms; throughput_rps with several users)") do |text|
          Metric.fetch(text.downcase).name
        end,
        new("at_once", "N", "Variants that are up at the same time (default: as many as fit in memory)") do |text|
          Quantity.count(text, 2..Matrix::LIMIT)
        end,
        new("timeout", "30s", "A request that takes longer has failed (a command: 10m)") { |text| Quantity.seconds(text) },
        new("allow_errors", "0%", "Share of requests that may fail") { |text| Quantity.fraction(text, 0.0..100.0) }
      ].freeze #: Array[Setting]

      # These are only flags, of `load` and `capacity`. `compare` also has slow clients.
      STEADY = [
        new("duration", "10s", "How long the load lasts") { |text| Quantity.seconds(text) },
        new("requests", "N", "End after exactly N requests") { |text| Quantity.count(text, 1..(1 << 40)) },
        new("think", "1s|1s..3s", "A user's pause after each step") { |text| Quantity.span(text) },
        new("slow_clients", "N", "More users, on a slow line and not timed") { |text| Quantity.count(text, 0..10_000) },
        new("processes", "N", "Processes that make the load (default 1)") { |text| Quantity.count(text, 1..256) }
      ].freeze #: Array[Setting]
    end
  end
end
