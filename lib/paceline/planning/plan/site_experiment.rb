# frozen_string_literal: true

module Paceline
  module Plan
    # An experiment on a server that is already running. It has no app and one
    # variant, and takes only the scenario and the settings from a config file.
    class SiteExperiment < Experiment
      attr_reader :site #: Site

      # The names of the actions that are left out, because they would change the server's data.
      attr_reader :skipped_writes #: Array[String]

      #: (String?, flags) -> void
      def initialize(url, flags)
        @keys = read_keys(flags["config"]).except("warmup")
        @secrets = Secrets.new
        @site = Site.new(url, flags, secrets)
        @settings = Settings.read({"warmup" => "0"}.merge(flags), keys).steady
        @variants = [Variant.new(site.to_s, [])].freeze
        reader = ScenarioReader.new(keys["scenario"], secrets)
        @scenario = reader.script(paths(Array(flags["path"])), writes: flags["writes"] == true)
        @skipped_writes = reader.skipped
        conceal([])
        check_sign_in(flags["config"])
        check_calls(flags)
        freeze
      end

      #: (?Array[Variant]) -> Hash[String, untyped]
      def to_h(_measured = [])
        {
          "site" => site.to_h, "settings" => settings.to_h, "variants" => variants.map(&:to_h),
          "scenario" => scenario.to_h
        }
      end

      private

      #: (String?) -> void
      def check_sign_in(file)
        return unless scenario.sign_in&.runs_ruby?

        raise InputError.new("#{file}: Ruby code in `sign_in:`, such as `as:`, " \
          "works only in an app that Paceline boots.", code: :bad_usage, file: file,
          remedy: "Give `sign_in:` the steps of the form, " \
            'or pass a session with --header "Cookie: ...".')
      end

      #: (flags) -> void
      def check_calls(flags)
        call = scenario.calls.first
        flag = %w[code test].find { |name| flags[name] }
        return unless call || flag

        what = flag ? "--#{flag}" : "#{flags["config"]}: #{call&.label}"
        raise InputError.new("#{what} runs only in an app that Paceline boots, " \
          "and not in a server at a URL.", code: :bad_usage, file: flags["config"],
          remedy: "Use `paceline bench` in the app's folder, or name pages with --path.")
      end

      #: (Array[String]) -> Array[String]
      def paths(given)
        return [site.path, *given].compact unless site.path && given.any?

        raise InputError.new("The URL has a path, and --path gives another.", code: :bad_usage,
          remedy: "Name every path with --path.")
      end
    end
  end
end
