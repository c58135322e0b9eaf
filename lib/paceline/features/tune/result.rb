# frozen_string_literal: true

module Paceline
  module Tune
    # What a search found. The run's own rounds are the confirmation, so its
    # variants and comparisons are those of any other run.
    class Result < Report::Result
      PASTE_BOTH = "Paste both the variables and the server's config. " \
        "The variables alone set only what your config reads from them."
      ESTIMATES = "Estimates are the search's own, and claim nothing."
      WINNER = "The winner may not be the top row: each change must pay for itself and its memory."
      ESTIMATED_PEAK = "A peak with ~ was not measured under the goal's load."

      # What the short text shows, and the snippets that it leaves out.
      MOST_ROWS = 5
      MOST_NOTES = 4
      DEPLOYMENTS = %w[.env Dockerfile Kamal].freeze #: Array[String]

      # @rbs @trials: TrialResults?

      #: () -> SearchLog
      def search = SearchLog.of(run)

      #: () -> Goal
      def goal = search.goal

      #: () -> TrialResults
      def trials = (@trials ||= TrialResults.new(run.dir))

      # The name of the candidate that went to the confirmation.
      #
      #: () -> String?
      def winner = SearchLog.candidates(run)[SearchStore::TUNED]

      #: () -> Advice
      def advice = Advice.new(self)

      #: () -> Array[String]
      def sentences = advice.sentences

      #: () -> Array[Table]
      def tables
        return [] if trials.names.empty?

        [super.first, (estimates.contributions_table if advice.change?), estimates.table].compact
      end

      #: () -> Array[[String, String]]
      def listings = snippets.to_a

      # The confirmation's changes, and the settings for the shell and the server.
      #
      #: (Integer) -> Report::Overview
      def overview(rows)
        notes = rounds.zero? ? footnotes : footnotes - [ESTIMATES, WINNER, ESTIMATED_PEAK]
        elsewhere, here = listings.partition { |title, _| DEPLOYMENTS.include?(title) }
        others = elsewhere.map(&:first).join(", ")
        more = "--verbose also shows the settings for #{others}." if elsewhere.any?
        Report::Overview.new(tables: glance_tables, listings: here,
          notes: [*notes.first(MOST_NOTES), more].compact)
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = trials.names.empty? ? super : [estimates.exhibit, *super]

      #: () -> Array[String]
      def footnotes
        server = advice.change? && search.knobs.keys.intersect?(Change::SERVER_KNOBS)
        estimated = trials.names.any? { |name| trials.under_load(name).empty? }
        one_user = run.unit == "request" && run.settings.users == 1
        untried = search.untried
        [
          (PASTE_BOTH if server),
          (ESTIMATES if trials.runs.any?),
          (WINNER if winner && rounds.positive?),
          (ESTIMATED_PEAK if estimated),
          *search.dropped.map { |one| "Dropped #{one.name}: #{one.reason}" },
          ("The budget left no time for: #{untried.join("; ")}." if untried.any?),
          ("More workers or threads need more than one user to show. Try --users 8." if one_user)
        ].compact
      end

      #: () -> Array[[String, String]]
      def warnings = rounds.zero? ? Report::Warnings.new(self).to_a(%w[stopped_early]) : super

      #: () -> String
      def extent
        searched = trials.runs.sum { |trial| trial.rounds.size }
        "#{Figures.count(searched, "round")} of search, and to confirm #{super}"
      end

      #: () -> Run::Record::json
      def to_h
        smallest = advice.smallest
        stored = search.to_h.slice("goal", "memory_mb", "slo", "gc_reasons", "dropped", "untried")
        found = {
          "outcome" => advice.outcome.to_s, "winner" => winner, "recommended" => recommended,
          "snippets" => snippets, **estimates.to_h,
          "smallest_mb" => smallest && trials.peak_mb(smallest).round(1)
        }
        super.merge("tune" => stored.merge(found))
      end

      private

      # If nothing went to the confirmation, the best of what was tried.
      #
      #: () -> Array[Table]
      def glance_tables
        return Report::Changes.new(self).overview(MOST_ROWS).tables if rounds.positive?

        trials.names.empty? ? [] : [estimates.table.first(MOST_ROWS)]
      end

      #: () -> Estimates
      def estimates = Estimates.new(self)

      #: () -> Run::Record::json?
      def recommended
        return unless advice.change?

        peak_mb = Goal.peak_mb(run.measurements(1)).round(1)
        {"knobs" => search.knobs, "variables" => search.variables, "peak_mb" => peak_mb}
      end

      #: () -> Hash[String, String]
      def snippets
        return {} unless advice.change?

        Snippets.new(search.knobs, search.variables, totals.fetch(1).observed.server).to_h
      end
    end
  end
end
