# frozen_string_literal: true

module Paceline
  module Profile
    # Profiles the variants of a comparison in rounds of their own, after the timed ones.
    class ExplainRounds
      # Small changes need many samples, and their cost falls on all variants alike.
      FLAGS = {"interval" => "1ms"}.freeze #: Hash[String, String]

      # @rbs @workshop: untyped
      # @rbs @subjects: Array[untyped]
      # @rbs @writer: Run::Writer
      # @rbs @progress: Experiment::Progress

      # The subjects are prepared and not running, and the first is the baseline.
      #
      #: (untyped, Array[untyped], Run::Writer, Experiment::Progress) -> void
      def initialize(workshop, subjects, writer, progress)
        @workshop = workshop
        @subjects = subjects
        @writer = writer
        @progress = progress
      end

      # The verdict stands whatever happens here, so a failure is only a warning.
      #
      #: (?Integer?) -> void
      def run(count = nil)
        @progress.say("The timed rounds are done. Profiling, in rounds that do not count toward the verdict.")
        options = Options.read(FLAGS, @workshop.plan.app? ? "requests" : "command")
        profiler = Profiler.new(@workshop, @subjects, options, queries: true)
        @writer.amend("explanation" => profiler.options.to_h.merge("variants" => @subjects.drop(1).map(&:name)))
        samplers = @subjects.map { |subject| profiler.sampler(subject, @writer.dir) }
        Experiment::Runner.new(samplers, settings, @writer, @progress).run(policy(count), kind: :diagnostic)
      rescue Error => error
        @writer.note([["not_explained", "The profiling failed: #{error.message}"]])
      end

      private

      #: () -> Plan::Settings
      def settings = @workshop.plan.settings

      #: (Integer?) -> Experiment::Runner::_Policy
      def policy(count)
        count ? Experiment::FixedRounds.new(count) : ExplainPolicy.new(ExplainAnalysis.new(@writer.dir), Experiment::Budget.new(settings.budget))
      end
    end
  end
end
