# frozen_string_literal: true

module Paceline
  module Profile
    # Profiles the variants of a comparison in rounds of their own, after the timed ones.
    class ExplainRounds
      # Small changes need many samples. Sampling slows all variants equally.
      INTERVAL = "1ms"

      # With fewer rounds, no change of any size stands out from the noise.
      FEWEST_ASKED = 5

      # The shortest round is this many times a boot, as the first requests load code too.
      BOOTS_IN_ROUND = 2.5

      # @rbs @session: Session
      # @rbs @subjects: Array[Experiment::Subject]
      # @rbs @deadline: Float

      # Refuses a number of rounds that could show nothing.
      #
      #: (Integer) -> void
      def self.check(rounds)
        return if rounds >= FEWEST_ASKED

        raise InputError.new("--explain-rounds #{rounds} is too few to tell any method from the " \
          "noise.", code: :bad_value, flag: "--explain-rounds",
          remedy: "Give #{FEWEST_ASKED} or more, or leave it out.")
      end

      # The subjects are prepared and not running, and the first is the baseline.
      # `seconds` is what is left of the budget.
      #
      #: (Session, Array[Experiment::Subject], Float) -> void
      def initialize(session, subjects, seconds)
        @session = session
        @subjects = subjects
        @deadline = Clock.now + seconds
      end

      # The verdict stands whatever happens here, so a failure is only a warning.
      #
      #: (?Integer?) -> void
      def run(rounds = nil)
        @session.writer.amend("explanation" => stored(options))
        return note_no_time if !rounds && seconds_left < fewest_seconds

        @session.progress.say("The timed rounds are done. " \
          "Profiling, in rounds that do not count toward the verdict.")
        profiler = Profiler.new(@session.workshop, @subjects, options, queries: true)
        @session.writer.amend("explanation" => stored(profiler.options))
        samplers = @subjects.map { |subject| profiler.sampler(subject, @session.writer.dir) }
        @session.measure(policy(rounds), subjects: samplers, settings: settings, kind: :diagnostic)
      rescue Error => error
        note("The profiling failed: #{error.message}")
      end

      private

      #: () -> Options
      def options = Options.read(@session.plan.app? ? "requests" : "command", interval: INTERVAL)

      #: (Options) -> Run::Record::json
      def stored(options) = options.to_h.merge("variants" => @subjects.drop(1).map(&:name))

      #: () -> Float
      def seconds_left = @deadline - Clock.now

      # The time that the fewest useful rounds take, however short they are.
      #
      #: () -> Float
      def fewest_seconds
        startup = Metric.named("startup_s")
        boot = @session.result.totals.filter_map { |total| total.value(startup) }.max
        ExplainPolicy::FEWEST * BOOTS_IN_ROUND * boot.to_f
      end

      # Rounds are sized by the budget, so they are given what is left of it.
      #
      #: () -> Plan::Settings
      def settings = @session.plan.settings.with(budget: [seconds_left, fewest_seconds, 1.0].max)

      #: (Integer?) -> Experiment::Runner::_Policy
      def policy(rounds)
        return Experiment::FixedRounds.new(rounds) if rounds

        budget = Experiment::Budget.new(seconds_left)
        ExplainPolicy.new(ExplainAnalysis.new(@session.writer.dir), budget)
      end

      #: () -> void
      def note_no_time
        note("No method was profiled, as that takes at least #{Figures.duration(fewest_seconds)} " \
          "and too little of the budget was left. Raise --budget.")
      end

      #: (String) -> void
      def note(message) = @session.writer.note([["not_explained", message]])
    end
  end
end
