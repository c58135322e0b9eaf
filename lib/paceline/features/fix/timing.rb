# frozen_string_literal: true

module Paceline
  module Fix
    # Times candidates against the app as it is. Each timing is a comparison of its own, in a
    # folder of the run, with its own seed.
    class Timing
      # A patch is proven on its own endpoints, so they get this share of the requests.
      OWN_SHARE = 0.75

      # @rbs @session: Session
      # @rbs @plan: Plan::Experiment
      # @rbs @copies: Copies
      # @rbs @count: Hash[String, Integer]
      # @rbs @round_seconds: Float

      #: (Session, Copies) -> void
      def initialize(session, copies)
        @session = session
        @plan = session.plan
        @copies = copies
        @count = Hash.new(0)
        @round_seconds = 0.0
      end

      # The block gives the variants that need more rounds.
      # Returns nil if every candidate has failed. The others are the result's variants, by name.
      #
      #: (String, Array[Candidate], Float) { (Report::Result) -> Array[String] } -> Report::Result?
      def run(kind, candidates, deadline, &open)
        @copies.surviving(candidates) do |left|
          folder = "#{kind}-#{@count[kind] += 1}"
          apps = [@copies.present]
          left.each { |candidate| apps << @copies.patched(candidate) }
          settings = settings(folder, left, deadline)
          measure(folder, apps, left, settings, policy(settings, &open))
        ensure
          apps&.each(&:discard)
        end
      end

      # False if not even one more wave of rounds would end before the deadline.
      #
      #: (Float) -> bool
      def time_left?(deadline)
        !@plan.settings.rounds.nil? || Clock.now + @round_seconds < deadline
      end

      private

      #: (String, Array[Subjects::App], Array[Candidate], Plan::Settings,
      #    Experiment::Runner::_Policy) -> Report::Result
      def measure(folder, apps, candidates, settings, policy)
        stored = @plan.to_h(apps.map(&:variant)).merge("settings" => settings.to_h)
        finished = @session.nested(folder) do |inner|
          inner.begin("compare", stored)
          inner.writer.amend("counts" => {"variants" => candidates.map(&:counts)})
          inner.measure(policy, subjects: apps, settings: settings)
        end
        result = finished.result
        @round_seconds = result.run.rounds.map(&:seconds).min.to_f
        result
      end

      #: (Plan::Settings) { (Report::Result) -> Array[String] } -> Experiment::Runner::_Policy
      def policy(settings, &open)
        rounds = settings.rounds
        return Experiment::FixedRounds.new(rounds) if rounds

        UntilSettled.new(Experiment::Budget.new(settings.budget), &open)
      end

      #: (String, Array[Candidate], Float) -> Plan::Settings
      def settings(folder, candidates, deadline)
        usual = @plan.settings
        more = extra(candidates) unless usual.concurrent?
        usual.with(seed: Seed.derive(usual.seed, folder) % 1_000_000, brief_rounds: true,
          budget: [deadline - Clock.now, 1.0].max, extra: more)
      end

      # More requests for the patches' endpoints. An index changes no count, so they are named.
      #
      #: (Array[Candidate]) -> Load::Extra?
      def extra(candidates)
        none = {} #: Run::Record::json
        variants = candidates.map do |candidate|
          rows = candidate.endpoints.map do |index|
            {"endpoint" => index, "changes" => none, "runs_changed_code" => true}
          end
          {"endpoints" => rows}
        end
        counts = Run::Counts.new({"variants" => variants})
        Diff::Shares.new(@plan.scenario, counts, wanted: OWN_SHARE).extra
      end
    end
  end
end
