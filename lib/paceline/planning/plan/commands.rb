# frozen_string_literal: true

module Paceline
  module Plan
    # The plan of an experiment on commands or on workers: every command under
    # every combination of knobs.
    class Commands < Experiment
      METRICS = %w[
        mean_ms p50_ms p95_ms max_ms cpu_ms user_ms system_ms memory_mb context_switches
      ].freeze #: Array[String]
      WORKER_METRICS = %w[mean_ms cpu_ms allocations memory_mb].freeze #: Array[String]

      attr_reader :dir #: String
      attr_reader :commands #: Array[CommandLine]

      # Runs once in each checkout.
      attr_reader :build #: String?

      # For each command, what runs before each of its runs.
      attr_reader :prepares #: Array[String]

      attr_reader :extract #: Extract?

      # The untimed runs of a command before the first round.
      attr_reader :warmup_runs #: Integer

      # The iterations in a worker's batch.
      attr_reader :iterations #: Integer?

      # @rbs @metric_given: bool
      # @rbs @workers: bool
      # @rbs @same_output: bool
      # @rbs @higher_is_better: bool

      # A config file is read only if --config names it. The folder's own file is for its app.
      #
      #: (Array[String], flags, ?dir: String?, ?single: bool) -> void
      def initialize(texts, flags, dir: nil, single: false)
        @dir = folder(dir, "Name the folder to run the command in.")
        @keys = read_keys(flags["config"])
        @secrets = Secrets.new
        read_commands(texts, flags)
        @settings = read_settings(flags, keys)
        matrix = Matrix.new(flags, keys)
        combinations = single ? matrix.single : matrix.variants
        @variants = read_variants(combinations, for_each_command(flags, "name", shared: false))
        conceal([*texts, build, *prepares].compact)
        check_knobs
        check_flags(flags)
        check_metric
        freeze
      end

      # True if the commands are long-lived workers, whose iterations are timed.
      #
      #: () -> bool
      def workers? = @workers

      #: () -> bool
      def same_output? = @same_output

      #: () -> bool
      def metric_given? = @metric_given

      # The metric of the numbers that the commands report themselves.
      #
      #: () -> String
      def reported = @higher_is_better ? "score" : "value"

      # Counting instructions with `perf` slows a run, so such a run has no times.
      #
      #: () -> Array[Metric]
      def metrics
        names = workers? ? WORKER_METRICS : METRICS
        names = %w[instructions] if settings.metric == "instructions" && !workers?
        names = [reported, *names] if extract || workers?
        names.map { |name| Metric.named(name) }
      end

      #: () -> Array[String]
      def endpoints = [workers? ? "iteration" : "run"]

      #: (?Array[Variant]) -> Hash[String, untyped]
      def to_h(measured = variants)
        {
          "dir" => dir, "commands" => commands.map(&:text), "build" => build, "prepare" => prepares,
          "extract" => extract&.to_s, "unit" => workers? ? "iteration" : "run",
          "settings" => settings.to_h, "variants" => measured.map(&:to_h),
          "scenario" => {"endpoints" => endpoints}, "metrics" => metrics.map(&:name)
        }
      end

      private

      #: (Array[String], flags) -> void
      def read_commands(texts, flags)
        @commands = CommandLine.all(texts, flags["shell"]).freeze
        @build = flags["setup"] || flags["build"]
        @prepares = for_each_command(flags, "prepare", shared: true).freeze
        @extract = (Extract.new(flags["extract"]) if flags["extract"])
        @warmup_runs = count(flags, "warmup", 0) || 1
        @iterations = count(flags, "iterations", 1)
        @metric_given = !!flags["metric"]
        @workers = !!flags["worker"]
        @same_output = !!flags["same_output"]
        @higher_is_better = !!flags["higher_is_better"]
      end

      #: (flags, Hash[String, Node]) -> Settings
      def read_settings(flags, keys)
        given = workers? ? flags : flags.except("warmup")
        Settings.read(defaults.merge(given), keys.slice("margin", "confidence", "seed"))
      end

      # A command needs no boot, so many short rounds are best.
      #
      #: () -> Hash[String, String]
      def defaults
        metric = (extract || @higher_is_better) ? reported : "mean_ms"
        return {"metric" => metric, "round_time" => "1s"} if workers?

        {"metric" => metric, "round_time" => "250ms", "warmup" => "0", "timeout" => "10m"}
      end

      #: (flags, String, Integer) -> Integer?
      def count(flags, name, least)
        text = flags[name].to_s
        return if text.empty? || text.casecmp?("auto")

        InputError.about("--#{name}") { Quantity.count(text, least..1_000_000_000) }
      end

      # The values of a flag that is given once for each command. If it is `shared`, one value may
      # serve them all.
      #
      #: (flags, String, shared: bool) -> Array[String]
      def for_each_command(flags, name, shared:)
        given = Array(flags[name]).dup #: Array[String]
        return given * commands.size if shared && given.size == 1
        return given if given.empty? || given.size == commands.size

        verb = (commands.size == 1) ? "is" : "are"
        raise InputError.new("There #{verb} #{Figures.count(commands.size, "command")} " \
          "and #{given.size} of --#{name}.", code: :bad_usage,
          remedy: "Give it #{"once, or " if shared}once for each command.")
      end

      #: (Array[Variant], Array[String]) -> Array[Variant]
      def read_variants(combinations, labels)
        combinations.flat_map(&:knobs).each { |knob| knob.masked(secrets) }
        pairs = commands.each_index.to_a.product(combinations)
        if pairs.size > Matrix::LIMIT
          raise InputError.new("That makes #{pairs.size} variants, " \
            "and the limit is #{Matrix::LIMIT}.", code: :too_large, remedy: "Give fewer at once.")
        end

        with_label = commands.size > 1 || combinations.size == 1 || labels.any?
        variants = pairs.map do |index, combination|
          label = labels[index] || secrets.command(commands.fetch(index).text)
          parts = [(label if with_label), (combination.name if combinations.size > 1)]
          Variant.new(parts.compact.join(" with "), combination.knobs, command: index)
        end
        Variant.numbered(variants)
      end

      #: () -> void
      def check_knobs
        stray = variants.flat_map(&:knobs).find { |knob| !knob.class.for_commands? }
        return unless stray

        raise InputError.new("`#{stray.name}` is a knob for apps.", code: :bad_usage,
          remedy: "A command takes #{Knobs::Knob.names_for_commands.join(", ")}.")
      end

      #: (flags) -> void
      def check_flags(flags)
        if settings.concurrent?
          raise InputError.new("--users and --rate are for apps: a command runs alone.",
            code: :bad_usage, flag: "--users", remedy: "Leave them out.")
        end

        unfit = workers? ? %w[extract same_output prepare] : %w[iterations]
        if (stray = unfit.find { |name| flags[name] })
          problem = workers? ? "does not go with" : "needs"
          raise InputError.new("--#{stray.tr("_", "-")} #{problem} --worker.", code: :bad_usage,
            flag: "--#{stray.tr("_", "-")}", remedy: "Leave it out.")
        end
        return if !@higher_is_better || extract || workers?

        raise InputError.new("--higher-is-better is about a number that the command prints.",
          code: :bad_usage, flag: "--higher-is-better", remedy: "Name it with --extract.")
      end
    end
  end
end
