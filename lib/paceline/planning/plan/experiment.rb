# frozen_string_literal: true

module Paceline
  module Plan
    # Everything that an experiment will do, read from flags and paceline.yml.
    class Experiment
      FILES = %w[paceline.yml paceline.yaml].freeze #: Array[String]
      KEYS = [
        *App::KEYS.keys, "extends", "vary", "variants", "set", "scenario", "budgets", "audit",
        *Setting::ALL.map(&:name)
      ].freeze #: Array[String]

      attr_reader :settings #: Settings
      attr_reader :variants #: Array[Variant]
      attr_reader :secrets #: Secrets

      # The secret values that are masked in its names and commands.
      attr_reader :masked #: Array[String]

      # The keys of the config file, for features that read their own, such as `budgets`.
      attr_reader :keys #: Hash[String, Node]

      # @rbs @app: App?
      # @rbs @scenario: Scenario::Script?

      # The plan for the app alone, with a config file that need not be in the app's folder.
      #
      #: (String, config: String) -> Experiment
      def self.single(dir, config:) = new(dir, {"config" => config}, single: true)

      # With `single` or with `variants`, the variants in the config file are ignored.
      #
      #: (String?, flags, ?single: bool, ?variants: Array[Variant]?) -> void
      def initialize(dir, flags, single: false, variants: nil)
        dir = folder(dir, "Name the app's folder; a page goes after --path.")
        file = flags["config"] || default_file(dir)
        @secrets = Secrets.new(ENV.to_h, FilterParameters.of(dir))
        calls = CallFlags.new(flags, secrets)
        @keys = calls.applicable(read_keys(file))
        matrix = Matrix.new(flags, keys)
        @app = App.new(dir, config_dir(file) || dir, keys, for_tests: calls.tests?,
          unconfined: flags["unconfined"], install_gems: !!flags["install_gems"])
        @settings = read_settings(flags, keys)
        @variants = variants || (single ? matrix.single : calls.variants(matrix) || matrix.variants)
        @scenario = calls.script(dir, keys["scenario"], @variants) || read_scenario(flags, keys)
        conceal(app.commands)
        check_metric
        freeze
      end

      # True if Paceline boots an app. False for a command, a URL or the machine.
      #
      #: () -> bool
      def app? = !@app.nil?

      #: () -> App
      def app = @app || raise(ArgumentError, "#{self.class} has no app.")

      # Only an app or a URL has one.
      #
      #: () -> Scenario::Script
      def scenario = @scenario || raise(ArgumentError, "#{self.class} has no scenario.")

      #: () -> Array[Metric]
      def metrics = Metric::USUAL

      # The plan as run.json holds it, without the scenario's values.
      #
      #: (?Array[Variant]) -> Hash[String, untyped]
      def to_h(measured = variants)
        {
          "app" => app.to_h, "settings" => settings.to_h, "variants" => measured.map(&:to_h),
          "scenario" => scenario.to_h, "metrics" => metrics.map(&:name)
        }
      end

      private

      # The absolute path of a folder that must exist.
      #
      #: (String?, String) -> String
      def folder(dir, remedy)
        path = File.expand_path(dir || ".", Utf8.from(Dir.pwd))
        return path if File.directory?(path)

        raise InputError.new("There is no folder #{path}.", code: :not_found, file: path,
          remedy: remedy)
      end

      #: (String) -> String?
      def default_file(dir)
        FILES.map { |name| File.join(dir, name) }.find { |path| File.exist?(path) }
      end

      #: (Array[String]) -> void
      def conceal(commands)
        variants.flat_map(&:knobs).each { |knob| knob.masked(secrets) }
        commands.each { |text| secrets.command(text) }
        @masked = secrets.hidden.dup.freeze
      end

      #: (flags, Hash[String, Node]) -> Settings
      def read_settings(flags, keys) = Settings.read(flags, keys)

      #: (flags, Hash[String, Node]) -> Scenario::Script
      def read_scenario(flags, keys)
        ScenarioReader.new(keys["scenario"], secrets).script(Array(flags["path"]))
      end

      #: () -> void
      def check_metric
        names = metrics.select(&:judged).map(&:name)
        return if names.include?(settings.metric)

        raise InputError.new("This command does not measure #{settings.metric}.", code: :bad_value,
          remedy: "Choose from: #{names.join(", ")}.")
      end

      #: (String?) -> Hash[String, Node]
      def read_keys(file) = file ? Config.read(file).freeze : {}

      # The value of $PACELINE_CONFIG_DIR: the folder of the config file whose commands use it.
      #
      #: (String?) -> String?
      def config_dir(file)
        commands = keys.slice("setup", "build", "command").values
        users = commands.select { |node| node.text.include?("PACELINE_CONFIG_DIR") }
        first, second = users.uniq(&:folder)
        if first && second
          second.fail!("$PACELINE_CONFIG_DIR is also used in #{first.place}, in another folder.",
            remedy: "Put both commands in one file.")
        end

        (first || keys["setup"])&.folder || (File.dirname(File.expand_path(file)) if file)
      end
    end
  end
end
