# frozen_string_literal: true

require "stringio"

module Paceline
  module Suite
    # `Paceline.compare`: collects blocks, and judges each against the first.
    class BlockComparison
      OPTIONS = %i[rounds budget round_time warmup margin confidence seed metric timeout].freeze #: Array[Symbol]
      METRICS = %w[mean_ms cpu_ms allocations].freeze #: Array[String]

      # @rbs @blocks: Array[[String, ^() -> untyped]]
      # @rbs @settings: Plan::Settings

      #: (Hash[Symbol, untyped]) -> void
      def initialize(options)
        unknown = (options.keys - OPTIONS).first
        raise ArgumentError, "`#{unknown}` is no option. #{Spelling.hint(unknown.to_s, OPTIONS.map(&:to_s))}" if unknown

        @blocks = []
        @settings = Plan::Settings.read({"round_time" => "500ms", "timeout" => "10m"}.merge(flags(options)), {})
        raise ArgumentError, "Blocks are judged by #{METRICS.join(", ")}." unless METRICS.include?(@settings.metric)

        Host::ProcFs.check_metric(@settings.metric)
      rescue InputError => error
        raise ArgumentError, error.message.delete_prefix("--")
      end

      #: (?(String | Symbol)) ?{ () -> untyped } -> void
      def report(name = "block #{@blocks.size + 1}", &block)
        raise ArgumentError, "report(#{name.inspect}) takes a block without arguments: Paceline repeats it" if block&.arity&.positive?

        @blocks << [name.to_s, block || raise(ArgumentError, "report(#{name.inspect}) needs a block")]
      end

      #: (String?, IO?) -> BlockOutcome
      def run(out, io)
        unless @blocks.size.between?(2, Plan::Matrix::LIMIT)
          raise ArgumentError, "A comparison needs from 2 to #{Plan::Matrix::LIMIT} reports, and this one has #{@blocks.size}."
        end

        variants = Plan::Variant.numbered(@blocks.map { |name, _| Plan::Variant.new(name, []) })
        writer = Run::Writer.new(out || Run::Writer.default_dir, Secrets.new)
        writer.begin("blocks", plan(variants))
        measure(variants, writer, Experiment::Progress.new(io || StringIO.new)) # steep:ignore ArgumentTypeMismatch
        writer.amend("ending" => {"status" => "done"})
        BlockOutcome.new(Report::Result.of(Run::Folder.new(writer.dir)).tap { |result| Report::Formats.leave_page(result) })
      ensure
        writer&.close
      end

      private

      # The margin and the confidence are fractions, as in `Paceline.judge`.
      #
      #: (Hash[Symbol, untyped]) -> Hash[String, String]
      def flags(options)
        options.compact.to_h do |key, value|
          [key.to_s, (%i[margin confidence].include?(key) && value.is_a?(Numeric)) ? "#{(value.to_s.to_r * 100).to_f}%" : value.to_s]
        end
      end

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def plan(variants)
        {"unit" => "iteration", "settings" => @settings.to_h, "variants" => variants.map(&:to_h),
         "scenario" => {"endpoints" => ["iteration"]}, "metrics" => METRICS}
      end

      #: (Array[Plan::Variant], Run::Writer, Experiment::Progress) -> void
      def measure(variants, writer, progress)
        rounds = @settings.rounds
        policy = rounds ? Experiment::FixedRounds.new(rounds) : Experiment::UntilDecided.new(Experiment::Budget.new(@settings.budget))
        Sandbox::Workspace.open do |workspace|
          subjects = variants.each_with_index.map { |variant, index| Subjects::Block.new(variant, workspace, @blocks.fetch(index).last) }
          Experiment::Runner.new(subjects, @settings, writer, progress).run(policy)
        end
      ensure
        progress.clear
      end
    end
  end
end
