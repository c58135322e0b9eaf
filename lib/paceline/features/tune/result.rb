# frozen_string_literal: true

module Paceline
  module Tune
    # What a search found. The run's own rounds are the confirmation, so its
    # variants and comparisons are those of any other run.
    class Result < Report::Result
      BOTH = "Paste both the variables and the server's config. The variables alone set only what your config reads from them."

      # @rbs @trials: Trials?

      #: () -> SearchLog
      def search = SearchLog.of(run)

      #: () -> Goal
      def goal = search.goal

      #: () -> Trials
      def trials = (@trials ||= Trials.new(run.dir))

      # The name of the candidate that went to the confirmation.
      #
      #: () -> String?
      def winner = SearchLog.candidates(run)[Journal::TUNED]

      #: () -> Advice
      def advice = Advice.new(self)

      #: () -> Array[String]
      def sentences = advice.sentences

      #: () -> Array[Table]
      def tables
        return [] if trials.names.empty?

        [super.first, (field.contributions_table if advice.change?), field.table].compact
      end

      #: () -> Array[[String, String]]
      def listings = snippets.to_a

      #: () -> Array[Report::Exhibit]
      def exhibits = trials.names.empty? ? super : [field.exhibit, *super]

      #: () -> Array[String]
      def footnotes
        [
          (BOTH if advice.change? && search.knobs.slice("workers", "threads", "preload", "warmup").any?),
          ("Estimates are the search's own, and claim nothing." if trials.runs.any?),
          ("A peak with ~ was not measured under the goal's load." if trials.names.any? { |name| trials.loaded(name).empty? }),
          *search.dropped.map { |one| "Dropped #{one.name}: #{one.reason}" },
          ("The budget left no time for: #{search.untried.join("; ")}." if search.untried.any?),
          ("More workers or threads need more than one user to show. Try --users 8." if run.unit == "request" && run.settings.users == 1)
        ].compact
      end

      #: () -> Array[[String, String]]
      def warnings = rounds.zero? ? Report::Warnings.new(self).to_a(%w[stopped_early]) : super

      #: () -> String
      def extent = "#{Figures.count(trials.runs.sum { |trial| trial.rounds.size }, "round")} of search, and to confirm #{super}"

      #: () -> Hash[String, untyped]
      def to_h
        found = {
          "outcome" => advice.outcome.to_s, "winner" => winner, "recommended" => recommended, "snippets" => snippets,
          "contributions" => field.contributions, "tried" => field.tried,
          "smallest_mb" => advice.smallest&.then { |name| trials.peak_mb(name).round(1) }
        }
        super.merge("tune" => search.to_h.slice("goal", "memory_mb", "slo", "gc_reasons", "dropped", "untried").merge(found))
      end

      private

      #: () -> Field
      def field = Field.new(self)

      #: () -> Hash[String, untyped]?
      def recommended = (search.to_h.slice("knobs", "variables").merge("peak_mb" => Goal.peak_mb(run.measurements(1)).round(1)) if advice.change?)

      #: () -> Hash[String, String]
      def snippets
        return {} unless advice.change?

        Snippets.new(search.knobs, search.variables, totals.fetch(1).observed.server).to_h
      end
    end
  end
end
