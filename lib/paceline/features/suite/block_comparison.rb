# frozen_string_literal: true

module Paceline
  module Suite
    # `Paceline.compare`: collects blocks, and judges each against the first.
    class BlockComparison
      # @rbs @blocks: Array[[String, ^() -> void]]
      # @rbs @settings: Plan::Settings

      #: (Plan::Settings) -> void
      def initialize(settings)
        @settings = settings
        @blocks = []
      end

      #: (?(String | Symbol)) ?{ () -> void } -> void
      def report(name = "block #{@blocks.size + 1}", &block)
        raise ArgumentError, "report(#{name.inspect}) needs a block" unless block
        if block.arity.positive?
          raise ArgumentError, "report(#{name.inspect}) takes a block without arguments: " \
            "Paceline repeats it"
        end

        @blocks << [name.to_s, block]
      end

      #: (String?, IO?) -> Compare::Outcome
      def run(out, io)
        unless @blocks.size.between?(2, Plan::Matrix::LIMIT)
          raise ArgumentError, "A comparison needs from 2 to #{Plan::Matrix::LIMIT} reports, " \
            "and this one has #{@blocks.size}."
        end

        variants = Plan::Variant.numbered(@blocks.map { |name, _| Plan::Variant.new(name, []) })
        session = Session.new(out: out, progress: Experiment::Progress.new(io))
        session.run { measure(session, variants) }
        result = session.result
        Report::Formats.leave_page(result)
        Compare::Outcome.new(result)
      end

      private

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def plan(variants)
        {"unit" => "iteration", "settings" => @settings.to_h, "variants" => variants.map(&:to_h),
         "scenario" => {"endpoints" => ["iteration"]}, "metrics" => Plan::BlockArguments::METRICS}
      end

      #: (Session, Array[Plan::Variant]) -> void
      def measure(session, variants)
        session.begin("blocks", plan(variants))
        subjects = variants.map.with_index do |variant, index|
          Subjects::Block.new(variant, session.workspace, @blocks.fetch(index).last)
        end
        session.measure(policy, subjects: subjects, settings: @settings)
      end

      #: () -> Experiment::Runner::_Policy
      def policy
        rounds = @settings.rounds
        return Experiment::FixedRounds.new(rounds) if rounds

        Experiment::UntilDecided.new(Experiment::Budget.new(@settings.budget))
      end
    end
  end
end
