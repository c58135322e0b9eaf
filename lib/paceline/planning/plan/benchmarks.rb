# frozen_string_literal: true

module Paceline
  module Plan
    # The plan of a suite: Ruby under each variant, with the benchmarks as its endpoints.
    class Benchmarks < Commands
      BUNDLED = File.expand_path("../../../../suite", __dir__.to_s)
      LIMIT = 100

      # Enough for each benchmark to run several times in a round.
      SECONDS_EACH = 0.2

      attr_reader :files #: Array[BenchmarkFile]

      # @rbs @unconfined: bool?

      #: (String?, flags) -> void
      def initialize(dir, flags)
        remedy = "Name one that holds benchmarks, or none for the bundled ones."
        dir = folder(dir || BUNDLED, remedy)
        @files = choose(read_files(dir), flags)
        @unconfined = flags["unconfined"]
        super(["ruby"], flags.merge({"worker" => true}), dir: dir)
      end

      #: () -> Array[Metric]
      def metrics = [Metric.fetch("geomean_ms")]

      #: () -> Array[String]
      def endpoints = files.map(&:name)

      #: (?Array[Variant]) -> Hash[String, untyped]
      def to_h(measured = variants) = super.merge("units" => files.map(&:unit))

      # The plan for a benchmark that is an app, such as the bundled forum.
      #
      #: (String, Array[Variant]) -> Experiment
      def app_plan(dir, variants)
        flags = {"unconfined" => @unconfined, "install_gems" => true}
        Experiment.new(dir, flags, variants: variants)
      end

      private

      #: () -> Hash[String, String]
      def defaults
        seconds = (files.size * SECONDS_EACH).round(2)
        {"round_time" => "#{seconds}s", "metric" => "geomean_ms", "timeout" => "10m"}
      end

      #: (flags, Hash[String, Node]) -> Settings
      def read_settings(flags, keys) = super.with(slices: files.size)

      # A file whose name starts with an underscore is a helper.
      #
      #: (String) -> Array[BenchmarkFile]
      def read_files(dir)
        names = Dir.glob("[^_]*.rb", base: dir)
        return names.map { |name| BenchmarkFile.new(File.join(dir, name)) } if names.any?

        raise InputError.new("#{dir} holds no Ruby file.", code: :not_found, file: dir,
          remedy: "Put one there for each benchmark.")
      end

      #: (Array[BenchmarkFile], flags) -> Array[BenchmarkFile]
      def choose(all, flags)
        chosen = flags["only"] ? named(all, "only", flags["only"]) : all
        chosen -= named(all, "except", flags["except"].to_s)
        return chosen if chosen.size.between?(1, LIMIT)

        raise InputError.new("That leaves #{chosen.size} benchmarks, " \
          "and a suite takes from 1 to #{LIMIT}.", code: :bad_usage,
          remedy: "Choose them with --only.")
      end

      #: (Array[BenchmarkFile], String, String) -> Array[BenchmarkFile]
      def named(all, flag, list)
        list.split(",").map { |name| name.strip.delete_suffix(".rb") }.uniq.map do |name|
          found = all.find { |file| file.name.casecmp?(name) }
          next found if found

          hint = Spelling.hint(name, all.map(&:name))
          raise InputError.new("--#{flag}: `#{name}` is no benchmark.", code: :bad_value,
            flag: "--#{flag}", remedy: hint)
        end
      end
    end
  end
end
