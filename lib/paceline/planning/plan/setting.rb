# frozen_string_literal: true

module Paceline
  module Plan
    # One setting that a flag or a key of paceline.yml gives. The tables below define the flags,
    # the keys and their help.
    class Setting
      attr_reader :name #: String
      attr_reader :example #: String
      attr_reader :help #: String

      # @rbs @reader: ^(String) -> Settings::value

      #: (flags) -> Hash[Symbol, Settings::value]
      def self.from_flags(flags)
        (ALL + STEADY).select { |setting| flags[setting.name] }.to_h do |setting|
          text = flags.fetch(setting.name).to_s
          [setting.name.to_sym, InputError.about(setting.flag) { setting.read(text) }]
        end
      end

      #: (Hash[String, Node]) -> Hash[Symbol, Settings::value]
      def self.from_file(keys)
        ALL.select { |setting| keys[setting.name] }.to_h do |setting|
          node = keys.fetch(setting.name)
          [setting.name.to_sym, node.locate { setting.read(node.text) }]
        end
      end

      # The block turns the text that the user typed into the value.
      #
      #: (String, String, String) { (String) -> Settings::value } -> void
      def initialize(name, example, help, &reader)
        @name = name
        @example = example
        @help = help
        @reader = reader
        freeze
      end

      #: () -> String
      def flag = "--#{name.tr("_", "-")}"

      #: (String) -> Settings::value
      def read(text) = @reader.call(text)

      ALL = [
        new("users", "N", "Concurrent users (default 1)") do |text|
          Quantity.count(text, 1..10_000)
        end,
        new("rate", "N", "Arrivals a second, in place of --users") do |text|
          Quantity.positive(text, max: 1_000_000)
        end,
        new("rounds", "N",
          "Exactly N rounds (default: until decided; a few for one variant)") do |text|
          Quantity.count(text, 1..9999)
        end,
        new("budget", "15m", "Time for all rounds, unless --rounds is given") do |text|
          Quantity.seconds(text)
        end,
        new("round_time", "TIME",
          "Measured time for each variant in a round (default: automatic)") do |text|
          Quantity.seconds(text) unless text.casecmp?("auto")
        end,
        new("warmup", "auto|N", "Warm-up requests in each round " \
          "(default: until times level off); for a command, runs at the start") do |text|
          Quantity.count(text, 0..10_000_000) unless text.casecmp?("auto")
        end,
        new("margin", "2%", "Changes within this count as the same") do |text|
          Quantity.fraction(text, 0.0..99.0)
        end,
        new("confidence", "95%", "Confidence of the intervals") do |text|
          Quantity.fraction(text, 50.0..99.9999)
        end,
        new("seed", "N", "The same seed gives the same requests (default: random)") do |text|
          Quantity.count(text, 0..(1 << 64))
        end,
        new("metric", "NAME",
          "The metric that decides (default mean_ms; throughput_rps with several users)") do |text|
          Metric.fetch(text.downcase).name
        end,
        new("at_once", "N",
          "Variants that are up at the same time (default: as many as fit in memory)") do |text|
          Quantity.count(text, 2..Matrix::LIMIT)
        end,
        new("pairing", "auto|turns",
          "turns: variants never work at the same time (default: where that is needed)") do |text|
          next if text.casecmp?("auto")
          next "turns" if text.casecmp?("turns")

          raise InputError.new("`#{text}` is no pairing.", remedy: "Give auto or turns.")
        end,
        new("timeout", "30s", "A request that takes longer has failed (a command: 10m)") do |text|
          Quantity.seconds(text)
        end,
        new("allow_errors", "0%", "Share of requests that may fail") do |text|
          Quantity.fraction(text, 0.0..100.0)
        end
      ].freeze #: Array[Setting]

      # Flags of `load` and `capacity`, with no key in paceline.yml. `compare` has --slow-clients.
      STEADY = [
        new("duration", "10s", "How long the load lasts") { |text| Quantity.seconds(text) },
        new("requests", "N", "End after exactly N requests") do |text|
          Quantity.count(text, 1..(1 << 40))
        end,
        new("think", "1s|1s..3s", "A user's pause after each step") { |text| Quantity.span(text) },
        new("slow_clients", "N", "More users, on a slow line and not timed") do |text|
          Quantity.count(text, 0..10_000)
        end,
        new("processes", "N", "Processes that make the load (default 1)") do |text|
          Quantity.count(text, 1..256)
        end
      ].freeze #: Array[Setting]
    end
  end
end
