# frozen_string_literal: true

module Paceline
  module Suite
    # The plan of a suite: Ruby under each variant, with the benchmarks as its endpoints.
    class Agenda < Plan::Commands
      BUNDLED = File.expand_path("../../../../suite", __dir__.to_s)
      LIMIT = 100

      # Enough for each benchmark to take several turns in a round.
      SECONDS_EACH = 0.2

      attr_reader :benchmarks #: Array[Benchmark]

      #: (String?, Hash[String, untyped]) -> void
      def initialize(folder, flags)
        @benchmarks = choose(read(File.expand_path(folder || BUNDLED)), flags)
        super(["ruby"], flags.merge({"worker" => true}), dir: folder || BUNDLED)
      end

      #: () -> Array[Metric]
      def metrics = [Metric.fetch("geomean_ms")]

      #: () -> Array[String]
      def endpoints = benchmarks.map(&:name)

      #: (?Array[Plan::Variant]) -> Hash[String, untyped]
      def to_h(measured = variants) = super.merge("units" => benchmarks.map(&:unit))

      private

      #: () -> Hash[String, untyped]
      def defaults = {"round_time" => "#{(benchmarks.size * SECONDS_EACH).round(2)}s", "metric" => "geomean_ms", "timeout" => "10m"}

      #: (Hash[String, untyped], Hash[String, Plan::Node]) -> Plan::Settings
      def read_settings(flags, keys) = super.with(slices: benchmarks.size)

      # A name that starts with an underscore is that of a helper.
      #
      #: (String) -> Array[Benchmark]
      def read(folder)
        raise InputError, "There is no folder #{folder}. Name one that holds benchmarks, or none for the bundled ones." unless File.directory?(folder)

        files = Dir.glob("[^_]*.rb", base: folder).sort
        raise InputError, "#{folder} holds no Ruby file. Put one there for each benchmark." if files.empty?

        files.map { |file| Benchmark.new(File.join(folder, file)) }
      end

      #: (Array[Benchmark], Hash[String, untyped]) -> Array[Benchmark]
      def choose(all, flags)
        only, except = %w[only except].map { |flag| flags[flag]&.then { |list| named(all, flag, list) } }
        chosen = (only || all) - except.to_a
        return chosen if chosen.size.between?(1, LIMIT)

        raise InputError, "That leaves #{chosen.size} benchmarks, and a suite takes from 1 to #{LIMIT}. Choose them with --only."
      end

      #: (Array[Benchmark], String, String) -> Array[Benchmark]
      def named(all, flag, list)
        list.split(",").map { |name| name.strip.delete_suffix(".rb") }.uniq.map do |name|
          all.find { |benchmark| benchmark.name.casecmp?(name) } ||
            raise(InputError, "--#{flag}: `#{name}` is no benchmark. #{Spelling.hint(name, all.map(&:name))}")
        end
      end
    end
  end
end
