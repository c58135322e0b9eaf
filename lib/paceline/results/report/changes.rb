# frozen_string_literal: true

module Paceline
  module Report
    # The overview of a comparison: a row for each thing that is shown to have changed, and a count
    # of the rest. With more than two variants, a row for each of the best variants.
    class Changes
      # The metrics that say something of their own, the most telling first. Any other mostly
      # repeats the verdict, so it gets a row only if it disagrees with it.
      TELLING = %w[
        queries allocations memory_mb mean_ms startup_s cold_startup_s
      ].freeze #: Array[String]

      MOST_ENDPOINTS = 5
      HIGHLIGHT_LINES = 2
      WIDEST_HEADING = 17
      WIDEST_ENDPOINT = 24
      COUNTED = {
        worse: "worse", better: "better", same: "the same", undecided: "undecided"
      }.freeze #: Hash[Symbol, String]

      # @rbs @result: Result
      # @rbs @run: Run::Folder
      # @rbs @comparisons: Comparisons

      #: (Result) -> void
      def initialize(result)
        @result = result
        @run = result.run
        @comparisons = result.comparisons
      end

      # The table has at most `rows` rows.
      #
      #: (Integer) -> Overview
      def overview(rows)
        return Overview.new if @result.rounds.zero?
        return ranking(rows) if @result.names.size > 2

        highlights = @result.sections.flat_map(&:highlights)
        shown = chosen((rows - HIGHLIGHT_LINES * highlights.size).clamp([rows, 1].min, rows))
        table = table(shown, shown.map { |one| label(one) })
        notes = rest(@comparisons.secondary + endpoints, shown) + highlights
        Overview.new(tables: [table], notes: notes)
      end

      private

      #: (Integer) -> Overview
      def ranking(rows)
        ranked = Ranking.new(@result).comparisons
        shown = ranked.first(rows)
        names = shown.map { |one| @result.names.fetch(one.variant) }
        Overview.new(tables: [table(shown, names)], notes: rest(ranked, shown))
      end

      # Metrics and endpoints share the rows. Where room is short, a loss goes before a gain.
      #
      #: (Integer) -> Array[Comparison]
      def chosen(rows)
        first = @comparisons.primary.select { |one| Cell.interval(one.verdict) }.first(rows)
        room = rows - first.size
        metrics = changed_metrics
        moved = endpoints.select { |one| changed?(one) }.sort_by { |one| -one.magnitude }
        for_endpoints = [moved.size, MOST_ENDPOINTS, [room - metrics.size, room / 2].max].min
        first + pick(metrics, room - for_endpoints) + pick(moved, for_endpoints)
      end

      # The first `count`, in their order. The first loss is always among them.
      #
      #: (Array[Comparison], Integer) -> Array[Comparison]
      def pick(comparisons, count)
        loss = comparisons.select { |one| @result.outcome(one) == :worse }.first(1)
        comparisons & (loss | comparisons).first(count)
      end

      #: () -> Array[Comparison]
      def changed_metrics
        verdicts = @comparisons.primary.map { |one| @result.outcome(one) }
        changed = @comparisons.secondary.select { |one| changed?(one) }
        telling, others = changed.partition { |one| TELLING.include?(one.metric.name) }
        telling.sort_by { |one| TELLING.index(one.metric.name).to_i } +
          others.reject { |one| verdicts.include?(@result.outcome(one)) }
      end

      # A single endpoint would only repeat the totals.
      #
      #: () -> Array[Comparison]
      def endpoints
        all = @comparisons.endpoints
        all.uniq(&:endpoint).one? ? [] : all
      end

      #: (Comparison) -> bool
      def changed?(comparison) = %i[better worse].include?(@result.outcome(comparison))

      # The line that counts what has no row. It names a metric or two where that fits.
      #
      #: (Array[Comparison], Array[Comparison]) -> Array[String]
      def rest(all, shown)
        groups = (all - shown).group_by { |one| @result.outcome(one) }
        return [] if groups.empty?

        named, counted = [true, false].map do |naming|
          parts = COUNTED.filter_map do |outcome, word|
            "#{subjects(groups.fetch(outcome), naming)} #{word}" if groups.key?(outcome)
          end
          "#{shown.empty? ? "Also" : "The rest"}: #{parts.join("; ")}."
        end
        [((named.to_s.size <= Screen::WIDEST) ? named : counted).to_s]
      end

      #: (Array[Comparison], bool) -> String
      def subjects(comparisons, naming)
        return Figures.count(comparisons.size, "variant") if @result.names.size > 2

        of_endpoints, metrics = comparisons.partition(&:endpoint)
        named = metrics.size <= (naming ? 2 : 0)
        parts = named ? metrics.map { |one| label(one) } : [Figures.count(metrics.size, "metric")]
        parts << Figures.count(of_endpoints.size, "endpoint") if of_endpoints.any?
        (parts.size > 2) ? parts.join(", ") : parts.join(" and ")
      end

      #: (Comparison) -> String
      def label(comparison)
        endpoint = comparison.endpoint
        endpoint ? brief(@run.endpoints.fetch(endpoint)) : Figures.label(comparison.metric, @run)
      end

      # A long name gives way to its request, its action or its start, if that is its own.
      #
      #: (String) -> String
      def brief(name)
        return name if name.size <= WIDEST_ENDPOINT

        measured = @comparisons.endpoints.map { |one| @run.endpoints.fetch(one.endpoint.to_i) }
        others = (measured - [name]).flat_map { |other| short_forms(other) }
        (short_forms(name) - others).find { |form| form.size <= WIDEST_ENDPOINT } || name
      end

      #: (String) -> Array[String]
      def short_forms(name) = [*name.split(": ", 2).reverse, Columns.cut(name, WIDEST_ENDPOINT)]

      #: (Array[Comparison], Array[String]) -> Table
      def table(shown, labels)
        intervals = shown.filter_map { |one| Cell.interval(one.verdict) }
        reach = intervals.flat_map { |interval| [interval.low.abs, interval.high.abs] }.max.to_f
        picture = IntervalPicture.new(@run.settings.margin, reach)
        level = "#{Figures.share(@run.settings.confidence)} interval"
        rows = shown.zip(labels).map { |one, label| [label.to_s, *cells(one, picture)] }
        heading = ["", values_heading, "change", level, picture.heading, ""]
        Table.new(heading, rows, title: "What changed")
      end

      #: () -> String
      def values_heading
        return Figures.label(@run.settings.metric, @run) if @result.names.size > 2

        names = @result.names.join(" → ")
        (names.size > WIDEST_HEADING) ? "base → variant" : names
      end

      #: (Comparison, IntervalPicture) -> Table::row
      def cells(comparison, picture)
        outcome = Cell::Outcome.new(@result.outcome(comparison))
        interval = Cell.interval(comparison.verdict)
        unknown = [Cell::UNKNOWN, Cell::Note.new("too few rounds"), Cell::BLANK]
        return [values(comparison), *unknown, outcome] unless interval

        change = comparison.verdict.change
        drawn = Cell::Picture.new(picture, change, interval)
        [values(comparison), Cell::Change.new(change), interval, drawn, outcome]
      end

      # The name of a count is also its unit.
      #
      #: (Comparison) -> Cell::Move
      def values(comparison)
        metric = comparison.metric
        totals = @result.totals_beside(comparison.variant)
        before, after = totals.map { |total| total.value(metric, comparison.endpoint) }
        named = metric.exact && !comparison.endpoint && @result.names.size == 2
        Cell::Move.new(before, after, named ? "" : Figures.unit(metric, @run))
      end
    end
  end
end
