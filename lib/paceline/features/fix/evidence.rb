# frozen_string_literal: true

module Paceline
  module Fix
    # What timed rounds say of one patch.
    class Evidence
      # An endpoint that looks this much slower is a doubt, until more rounds have decided it.
      SUSPECT = 0.1

      # With one round, a value that belongs to one boot looks like a changed page.
      FEWEST_FOR_PAGES = 2

      attr_reader :result #: Report::Result

      # @rbs @variant: Integer
      # @rbs @candidate: Candidate
      # @rbs @claimed: Array[Integer]
      # @rbs @own: Array[Report::Comparison]?

      # `variant` is the one that has the candidate's patch, alone or with others. The endpoints
      # on which it may gain are `claimed`, and share an error rate with no others.
      #
      #: (Report::Result, Integer, Candidate, ?claimed: Array[Integer]) -> void
      def initialize(result, variant, candidate, claimed: candidate.endpoints)
        @claimed = claimed
        @result = result
        @variant = variant
        @candidate = candidate
      end

      #: () -> Integer
      def rounds = result.run.measurements(@variant).size

      # The comparison of the whole scenario.
      #
      #: () -> Report::Comparison?
      def overall = result.comparisons.primary.find { |one| one.variant == @variant }

      # The comparison that proves the patch: its best endpoint. For a patch that acts everywhere,
      # the whole scenario will do too. A change within the margin proves nothing.
      #
      #: () -> Report::Comparison?
      def gain
        proven = chances.select do |one|
          result.outcome(one) == :better && one.verdict.change.abs > margin
        end
        proven.reject(&:primary).max_by(&:magnitude) || proven.first
      end

      # Its endpoint with the best change, proven or not.
      #
      #: () -> Report::Comparison?
      def best = own.min_by { |one| one.verdict.change }

      # Why the patch is to be dropped, or nil if it is proven.
      #
      #: () -> Rejection?
      def rejection = harm || (no_gain unless gain) || doubt

      # A changed page or a slower endpoint.
      #
      #: () -> Rejection?
      def harm
        responses = result.responses(@variant)
        changed = responses.differences.first if rounds >= FEWEST_FOR_PAGES
        if changed
          reason = "It changes the response of #{Figures.list(responses.endpoints)}."
          return Rejection.new(:changes_response, reason, changed.diff)
        end
        worse = [*endpoints, overall].compact.select { |one| result.outcome(one) == :worse }
        worst = worse.max_by(&:magnitude)
        Rejection.new(:worse, "It is worse on #{change(worst)}.") if worst
      end

      # True if more rounds would not change what becomes of the patch.
      #
      #: () -> bool
      def settled? = !harm.nil? || hopeless? || (!gain.nil? && suspects.empty?)

      # True if no endpoint can have gained more than the margin.
      #
      #: () -> bool
      def hopeless?
        rounds >= Experiment::UntilDecided::FEWEST_FOR_SAME && chances.none? { could_gain?(_1) }
      end

      # What the rounds leave open, as sentences.
      #
      #: () -> Array[String]
      def gaps
        names = Figures.list(unsure.map { |endpoint| result.run.endpoints.fetch(endpoint) })
        loss = "The rounds cannot rule out a loss of #{Figures.percent(SUSPECT)} on #{names}."
        reservations = [overall].compact.flat_map { Report::Reservations.new(result, _1).to_a }
        costs = result.comparisons.secondary.select do |one|
          one.variant == @variant && result.outcome(one) == :worse
        end
        [
          (loss if unsure.any?),
          *costs.map { "#{_1.metric.name} is worse, by #{Figures.percent(_1.verdict.change)}." },
          *reservations.map { |clause| "Note that #{clause}." }
        ].compact
      end

      # Its figures, for the comparison that leads and for each of its endpoints.
      #
      #: (Report::Comparison?) -> Run::Record::json
      def to_h(leading)
        rows = own.sort_by { |one| one.verdict.change }.map { |one| figures(one) }
        {**(leading ? figures(leading) : {}), "rounds" => rounds, "endpoints" => rows}
      end

      private

      #: () -> Float
      def margin = result.run.settings.margin

      #: () -> Array[Report::Comparison]
      def endpoints
        all = result.comparisons.endpoints.select { |one| one.variant == @variant }
        own + all.reject { |one| @candidate.endpoints.any?(one.endpoint) }
      end

      #: () -> Array[Report::Comparison]
      def own
        @own ||= Report::Comparisons.new(result.run, [@variant]).among(@claimed)
          .select { |one| @candidate.endpoints.any?(one.endpoint) }
      end

      #: () -> Array[Report::Comparison]
      def chances = [*own, (overall if @candidate.proposal.broad)].compact

      #: () -> Array[Report::Comparison]
      def suspects
        endpoints.select { result.outcome(_1) == :undecided && _1.verdict.change > SUSPECT }
      end

      # The endpoints whose interval allows a large loss, or that no round has timed.
      #
      #: () -> Array[Integer]
      def unsure
        counts = Run::Counts::Variant.optional(@candidate.counts)
        all = endpoints.filter_map(&:endpoint) | counts&.endpoints.to_a.map(&:index)
        all.sort - endpoints.select { (_1.verdict.high || 1.0) <= SUSPECT }.filter_map(&:endpoint)
      end

      #: (Report::Comparison) -> bool
      def could_gain?(comparison)
        verdict = comparison.verdict
        best = comparison.metric.higher_is_better ? verdict.high : verdict.low&.-@
        best.nil? || best > margin
      end

      #: () -> Rejection
      def no_gain
        return Rejection.new(:no_difference, "It makes no difference.") if hopeless?

        seen = best&.then { |one| " Its best is #{change(one)}." }
        Rejection.new(:undecided, "No gain is proven in #{Figures.count(rounds, "round")}.#{seen}")
      end

      #: () -> Rejection?
      def doubt
        suspect = (suspects & own).first
        Rejection.new(:undecided, "It may be worse on #{change(suspect)}.") if suspect
      end

      #: (Report::Comparison) -> String
      def name(comparison)
        endpoint = comparison.endpoint
        endpoint ? result.run.endpoints.fetch(endpoint) : "the whole scenario"
      end

      #: (Report::Comparison) -> String
      def change(comparison)
        interval = Figures.interval(comparison.verdict)
        "#{name(comparison)}: #{Figures.change(comparison.verdict.change)}" \
          "#{" (#{interval})" if interval}"
      end

      #: (Report::Comparison) -> Run::Record::json
      def figures(comparison)
        verdict = comparison.verdict
        endpoint = comparison.endpoint
        {
          "endpoint" => endpoint && name(comparison), "metric" => comparison.metric.name,
          "change" => verdict.change.round(6), "low" => verdict.low&.floor(6),
          "high" => verdict.high&.ceil(6), "outcome" => result.outcome(comparison).to_s,
          "queries" => queries(endpoint)
        }
      end

      # For one request: to that endpoint, or an average one.
      #
      #: (Integer?) -> Hash[String, Numeric]?
      def queries(endpoint)
        counts = Run::Counts::Variant.new(@candidate.counts)
        before = ->(one) { one.amounts["queries"]&.before || one.baseline.fetch("queries") }
        after = ->(one) { one.amounts["queries"]&.after || one.baseline.fetch("queries") }
        sides = {"before" => before, "after" => after}
        return sides.transform_values { |side| counts.mean(&side).round(1) } unless endpoint

        found = counts.endpoints.find { |one| one.index == endpoint }
        found && sides.transform_values { |side| side.call(found) }
      end
    end
  end
end
