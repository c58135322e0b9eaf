# frozen_string_literal: true

module Paceline
  module Plan
    # Everything that an experiment will do, read from flags and paceline.yml.
    class Experiment
      FILES = %w[paceline.yml paceline.yaml].freeze #: Array[String]
      KEYS = (App::KEYS.keys + %w[extends vary variants set scenario budgets audit] + Setting::ALL.map(&:name)).freeze #: Array[String]

      attr_reader :app #: App
      attr_reader :settings #: Settings
      attr_reader :variants #: Array[Variant]
      attr_reader :scenario #: Scenario::Script
      attr_reader :secrets #: Secrets

      # The values that its names and commands leave out.
      attr_reader :masked #: Array[String]

      # The file's keys, for a capability that reads one of its own.
      attr_reader :keys #: Hash[String, Node]

      # With `single`, what the file varies is left aside, and so it is for given `variants`.
      #
      #: (String?, Hash[String, untyped], ?single: bool, ?variants: Array[Variant]?) -> void
      def initialize(dir, flags, single: false, variants: nil)
        dir = File.expand_path(dir || ".", Utf8.from(Dir.pwd))
        raise InputError, "There is no folder #{dir}. Name the app's folder; a page goes after --path." unless File.directory?(dir)

        file = flags["config"] || FILES.map { |name| File.join(dir, name) }.find { |path| File.exist?(path) }
        @keys = read_keys(file)
        matrix = Matrix.new(flags, keys)
        @secrets = Secrets.new(ENV.to_h, FilterParameters.of(dir))
        @app = App.new(dir, config_dir(file) || dir, keys, unconfined: flags["unconfined"])
        @settings = read_settings(flags, keys)
        @variants = variants || (single ? matrix.single : matrix.variants)
        @scenario = read_scenario(flags, keys)
        conceal(app.commands)
        check_metric
        freeze
      end

      # Whether its subject is an app, and not a command.
      #
      #: () -> bool
      def app? = true

      # What it measures.
      #
      #: () -> Array[Metric]
      def metrics = Metric::USUAL

      # What a run keeps of the plan. The scenario's values stay out.
      #
      #: (?Array[Variant]) -> Hash[String, untyped]
      def to_h(measured = variants)
        {"app" => app.to_h, "settings" => settings.to_h, "variants" => measured.map(&:to_h), "scenario" => scenario.to_h,
         "metrics" => metrics.map(&:name)}
      end

      private

      #: (Array[String]) -> void
      def conceal(commands)
        variants.flat_map(&:knobs).each { |knob| knob.masked(secrets) }
        commands.each { |text| secrets.command(text) }
        @masked = secrets.hidden.dup
      end

      #: (Hash[String, untyped], Hash[String, Node]) -> Settings
      def read_settings(flags, keys) = Settings.read(flags, keys)

      #: (Hash[String, untyped], Hash[String, Node]) -> Scenario::Script
      def read_scenario(flags, keys) = ScenarioReader.new(keys["scenario"], secrets).script(Array(flags["path"]))

      #: () -> void
      def check_metric
        names = metrics.select(&:judged).map(&:name)
        return if names.include?(settings.metric)

        raise InputError, "This command does not measure #{settings.metric}. Choose from: #{names.join(", ")}."
      end

      #: (String?) -> Hash[String, Node]
      def read_keys(file) = file ? Config.read(file) : {}

      # The folder of the file whose commands can name it.
      #
      #: (String?) -> String?
      def config_dir(file)
        users = keys.slice("setup", "build", "command").values.select { |node| node.text.include?("PACELINE_CONFIG_DIR") }
        folders = users.uniq { |node| File.dirname(File.expand_path(node.path)) }
        folders[1]&.fail!("$PACELINE_CONFIG_DIR is also used in #{folders.fetch(0).place}, in another folder. Put both commands in one file.")
        ((folders.first || keys["setup"])&.path || file)&.then { |path| File.dirname(File.expand_path(path)) }
      end
    end
  end
end
