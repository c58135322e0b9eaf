# frozen_string_literal: true

module Paceline
  module Plan
    # The plan of an experiment on commands or on workers: every command under
    # every combination of knobs.
    class Commands < Experiment
      KNOBS = %w[ref dir ruby jit allocator env rubyopt].freeze #: Array[String]
      METRICS = %w[mean_ms p50_ms p95_ms max_ms cpu_ms user_ms system_ms memory_mb context_switches].freeze #: Array[String]
      WORKER_METRICS = %w[mean_ms cpu_ms allocations memory_mb].freeze #: Array[String]

      attr_reader :dir #: String
      attr_reader :commands #: Array[CommandLine]

      # Run once in each checkout, and before each run of the command in the same place.
      attr_reader :build #: String?
      attr_reader :prepares #: Array[String]

      attr_reader :extract #: Extract?

      # Untimed runs of a command before the first round, and the iterations in a worker's batch.
      attr_reader :warmup_runs #: Integer
      attr_reader :iterations #: Integer?

      # @rbs @flags: Hash[String, untyped]

      # A config file is read only if a flag names it, as the one in the folder is about the app.
      #
      #: (Array[String], Hash[String, untyped], ?dir: String?, ?single: bool) -> void
      def initialize(texts, flags, dir: nil, single: false)
        @flags = flags
        @dir = File.expand_path(dir || ".", Utf8.from(Dir.pwd))
        raise InputError, "There is no folder #{@dir}. Name the folder to run the command in." unless File.directory?(@dir)

        @keys = read_keys(flags["config"])
        @secrets = Secrets.new
        @commands = CommandLine.all(texts, flags["shell"])
        @build = flags["setup"] || flags["build"]
        @prepares = each_command("prepare", shared: true)
        @extract = flags["extract"]&.then { |pattern| Extract.new(pattern) }
        @warmup_runs = count("warmup", 0) || 1
        @iterations = count("iterations", 1)
        @settings = read_settings(flags, keys)
        @variants = read_variants(Matrix.new(flags, keys).then { |matrix| single ? matrix.single : matrix.variants })
        conceal([*texts, build, *prepares].compact)
        check
        freeze
      end

      #: () -> bool
      def app? = false

      # Whether the commands are long-lived workers, and are not timed as a whole.
      #
      #: () -> bool
      def workers? = !!@flags["worker"]

      #: () -> bool
      def same_output? = !!@flags["same_output"]

      # The metric of the numbers that the commands report themselves.
      #
      #: () -> String
      def reported = @flags["higher_is_better"] ? "score" : "value"

      # `perf` is in the times of the runs that it counts, so those are left out.
      #
      #: () -> Array[Metric]
      def metrics
        names = workers? ? WORKER_METRICS : METRICS
        names = %w[instructions] if settings.metric == "instructions" && !workers?
        [*(reported if extract || workers?), *names].flat_map { |name| Metric::ALL.select { |metric| metric.name == name } }
      end

      #: () -> Array[String]
      def endpoints = [workers? ? "iteration" : "run"]

      #: (?Array[Variant]) -> Hash[String, untyped]
      def to_h(measured = variants)
        {"dir" => dir, "commands" => commands.map(&:text), "build" => build, "prepare" => prepares, "extract" => extract&.to_s,
         "unit" => workers? ? "iteration" : "run", "settings" => settings.to_h, "variants" => measured.map(&:to_h),
         "scenario" => {"endpoints" => endpoints}, "metrics" => metrics.map(&:name)}
      end

      private

      #: (Hash[String, untyped], Hash[String, Node]) -> Settings
      def read_settings(flags, keys)
        Settings.read(defaults.merge(workers? ? flags : flags.except("warmup")), keys.slice("margin", "confidence", "seed"))
      end

      # A command has no boot to pay for, so many short rounds tell the most.
      #
      #: () -> Hash[String, untyped]
      def defaults
        own = workers? ? {"round_time" => "1s"} : {"round_time" => "250ms", "warmup" => "0", "timeout" => "10m"}
        own.merge("metric" => (extract || @flags["higher_is_better"]) ? reported : "mean_ms")
      end

      #: (String, Integer) -> Integer?
      def count(name, least)
        text = @flags[name].to_s
        InputError.about("--#{name}") { Quantity.count(text, least..1_000_000_000) } unless text.empty? || text.casecmp?("auto")
      end

      # A repeatable flag that is given for each command, in their order.
      #
      #: (String, shared: bool) -> Array[String]
      def each_command(name, shared:)
        given = Array(@flags[name]) #: Array[String]
        return given * commands.size if shared && given.size == 1
        return given if given.empty? || given.size == commands.size

        raise InputError, "There #{(commands.size == 1) ? "is" : "are"} #{Figures.count(commands.size, "command")} and " \
          "#{given.size} of --#{name}. Give it #{"once, or " if shared}once for each command."
      end

      #: (Array[Variant]) -> Array[Variant]
      def read_variants(combinations)
        combinations.flat_map(&:knobs).each { |knob| knob.masked(secrets) }
        labels = each_command("name", shared: false)
        all = commands.each_index.to_a.product(combinations)
        raise InputError, "That makes #{all.size} variants, and the limit is #{Matrix::LIMIT}. Give fewer at once." if all.size > Matrix::LIMIT

        Variant.numbered(all.map do |index, combination|
          label = labels[index] || secrets.command(commands.fetch(index).text)
          name = [(label if commands.size > 1 || combinations.size == 1 || labels.any?), (combination.name if combinations.size > 1)]
          Variant.new(name.compact.join(" with "), combination.knobs, command: index)
        end)
      end

      #: () -> void
      def check
        stray = variants.flat_map(&:knobs).find { |knob| !KNOBS.include?(knob.name[/\A[^.]*/].to_s) }
        raise InputError, "`#{stray.name}` is a knob for apps. A command takes #{KNOBS.join(", ").sub("env", "env.NAME")}." if stray
        raise InputError, "--users and --rate are for apps: a command runs alone. Leave them out." if settings.concurrent?

        unfit = (workers? ? %w[extract same_output prepare] : %w[iterations]).find { |name| @flags[name] }
        raise InputError, "--#{unfit.tr("_", "-")} #{workers? ? "does not go with" : "needs"} --worker. Leave it out." if unfit
        if @flags["higher_is_better"] && !extract && !workers?
          raise InputError, "--higher-is-better is about a number that the command prints. Name it with --extract."
        end

        check_metric
      end
    end
  end
end
