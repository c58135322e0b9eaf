# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline import`: the result files of Rails Ruby Bench and RSB, as a run.
    class ImportCommand
      # @rbs @paths: Array[String]
      # @rbs @flags: Hash[String, untyped]
      # @rbs @secrets: Secrets

      #: () -> bool
      def self.many? = true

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
        thor.option :baseline, banner: "NAME", desc: "The cohort to judge the others against (default: the first)"
        thor.option :metric, banner: "NAME", desc: "The metric that decides (default throughput_rps)"
        Flags.settings(thor, %w[margin confidence])
        Flags.output(thor)
      end

      #: (Array[String], Hash[String, untyped]) -> void
      def initialize(paths, flags)
        raise InputError, "Name result files or folders of them, as in: paceline import old new." if paths.empty?

        @paths = paths
        @flags = flags
        @secrets = Secrets.new
      end

      #: () -> void
      def run
        settings = Plan::Settings.read({"metric" => "throughput_rps"}.merge(@flags), {})
        cohorts = Import::Cohorts.new(@paths, keys)
        study = Import::Study.new(baseline_first(named(cohorts.to_h)), settings)
        writer = Run::Writer.new(@flags["out"] || Run::Writer.default_dir, @secrets)
        writer.begin("import", study.plan)
        writer.remember(@flags)
        # The host that imports is not the one that measured.
        unknown = {} #: Hash[String, untyped]
        writer.amend(study.to_h.merge("host" => unknown, "hostname" => nil, "notes" => cohorts.notes))
        writer.amend("conditions" => study.conditions(cohorts.keys, @secrets), "ending" => {"status" => "done"})
        Measure.present(Report::Result.of(Run::Folder.new(writer.dir)), @flags.fetch("format"))
      end

      private

      #: () -> Array[String]?
      def keys
        given = @flags["cohorts_by"]&.split(",")&.map(&:strip)&.reject(&:empty?)
        (given && given.empty?) ? raise(InputError, "--cohorts-by needs a key, as in --cohorts-by RUBY_VERSION.") : given
      end

      # A name may be made of an environment variable's value.
      #
      #: [T] (Hash[String, T]) -> Hash[String, T]
      def named(cohorts)
        if cohorts.size > Plan::Matrix::LIMIT
          raise InputError, "That makes #{cohorts.size} cohorts, and the limit is #{Plan::Matrix::LIMIT}. " \
            "Give --cohorts-by fewer keys."
        end

        seen = Hash.new(0)
        cohorts.transform_keys do |name|
          shown = @secrets.scrub(name)
          ((seen[shown] += 1) > 1) ? "#{shown} (#{seen[shown]})" : shown
        end
      end

      #: [T] (Hash[String, T]) -> Hash[String, T]
      def baseline_first(cohorts)
        wanted = @flags["baseline"] or return cohorts
        name = cohorts.keys.find { |candidate| [candidate, candidate.split("=", 2).last].include?(wanted) }
        raise InputError, "--baseline: there is no cohort `#{wanted}`. #{Spelling.hint(wanted, cohorts.keys)}" unless name

        cohorts.slice(name).merge(cohorts)
      end
    end
  end
end
