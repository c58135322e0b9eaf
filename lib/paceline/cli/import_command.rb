# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline import`: the result files of Rails Ruby Bench and RSB, as a run.
    class ImportCommand < Command
      #: () -> bool
      def self.many? = true

      #: () -> Symbol
      def self.group = :runs

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "import FILE|DIR...", "Judge results of Rails Ruby Bench or RSB"
        thor.long_desc <<~TEXT, wrap: false
          Sorts result files into cohorts, prints their figures, and judges each
          cohort against the first. Several folders are a cohort each.

            paceline import old_hash new_hash
            paceline import data/*.json --cohorts-by RUBY_VERSION,warmup_iterations
        TEXT
        thor.option :cohorts_by, banner: "KEY,...",
          desc: "Keys of the files' settings or environment (default: as their own tool has it)"
        thor.option :baseline, banner: "NAME",
          desc: "The cohort to judge the others against (default: the first)"
        thor.option :metric, banner: "NAME",
          desc: "The metric that decides (default throughput_rps)"
        Flags.settings(thor, %w[margin confidence])
        Flags.output(thor)
      end

      #: () -> void
      def run
        if argument.empty?
          raise InputError.new("Name result files or folders of them, as in: " \
            "paceline import old new.", code: :bad_usage)
        end

        settings = Plan::Settings.read({"metric" => "throughput_rps"}.merge(flags), {})
        cohorts = Import::Cohorts.new(argument, cohort_keys)
        in_session do |session|
          Import::Importer.new(session, cohorts).run(settings, baseline: flags["baseline"])
        end
      end

      private

      #: () -> Array[String]?
      def cohort_keys
        text = flags["cohorts_by"] or return
        keys = text.split(",").map(&:strip).reject(&:empty?)
        return keys if keys.any?

        raise InputError.new("--cohorts-by needs a key, as in --cohorts-by RUBY_VERSION.",
          code: :bad_value, flag: "--cohorts-by")
      end
    end
  end
end
