# frozen_string_literal: true

module Paceline
  module Report
    # The tables that set each variant against the baseline.
    class ComparisonTables
      # Fewer rounds than this never give an interval.
      FEWEST_ROUNDS = 4

      # The rows that an overview shows of a table that can be of any length.
      FEW_ROWS = 4

      # @rbs @result: Result
      # @rbs @run: Run::Folder

      #: (Result) -> void
      def initialize(result)
        @result = result
        @run = result.run
      end

      # A matrix starts with a ranking, and only its best variants get tables of their own.
      #
      #: () -> Array[Table]
      def to_a
        return [] if @result.rounds.zero?

        ranking = Ranking.new(@result)
        boots = BootTables.of(@run)
        shown = (@result.names.size == 1) ? [nil] : ranking.leaders #: Array[Integer?]
        details = shown.flat_map { |variant| boots.any? ? [metrics(variant)] : of(variant) }
        ranked = ranking.variants
        [(ranks(ranked) if ranked.size > 2), *details, *boots].compact
      end

      # For a run with one variant: its metrics, and its slowest endpoints or parts of the boot.
      #
      #: () -> Overview
      def overview
        return Overview.new if @result.rounds.zero?

        details = BootTables.of(@run)
        details = [slowest_endpoints] if details.empty? && total(0).tally.by_endpoint.size > 1
        cut = details.any? { |table| table.rows.size > FEW_ROWS }
        Overview.new(tables: [metrics(nil), *details.map { |table| table.first(FEW_ROWS) }],
          notes: cut ? ["Only the #{FEW_ROWS} slowest are shown."] : [])
      end

      # The metrics and the endpoints of one variant. With nil, those of the baseline alone.
      #
      #: (Integer?) -> Array[Table]
      def of(variant)
        [metrics(variant), (endpoints(variant) if @result.comparisons.by_endpoint?)].compact
      end

      private

      #: (Integer?) -> Table
      def metrics(variant)
        rows = measured.map { |metric| row(Figures.title(metric, @run), variant, metric, nil) }
        table("Metrics", "metric", variant, rows)
      end

      #: (Integer?) -> Table
      def endpoints(variant)
        seen = [0, variant].compact.flat_map { |side| total(side).tally.by_endpoint.keys }
        rows = seen.uniq.sort_by { |index| [*importance(variant, index), index] }.map do |index|
          row(@run.endpoints.fetch(index), variant, Metric.fetch("mean_ms"), index)
        end
        table("Endpoints", "mean time (ms)", variant, rows)
      end

      # Proven changes come first, the largest on top. Then come the same, then the undecided.
      #
      #: (Integer?, Integer) -> [Integer, Float]
      def importance(variant, endpoint)
        comparison = @result.comparisons.find(variant, Metric.fetch("mean_ms"), endpoint) if variant
        return [3, 0.0] unless comparison

        case @result.outcome(comparison)
        when :same then [1, 0.0]
        when :undecided then [2, 0.0]
        else [0, -comparison.magnitude]
        end
      end

      #: () -> Table
      def slowest_endpoints
        all = endpoints(nil)
        Table.new(all.heading, all.rows.sort_by { |row| Cell.sort_key(row.fetch(1)) || 0 }.reverse)
      end

      #: (Array[Integer]) -> Table
      def ranks(variants)
        primary = @run.settings.metric
        metrics = [primary] | ([Metric.fetch("memory_mb")] & measured)
        baseline = [Cell::BLANK, Cell::BLANK, Cell::Outcome.new(:baseline)]
        rows = variants.each_with_index.map do |variant, place|
          values = metrics.map { |metric| Cell::Number.new(total(variant).value(metric)) }
          verdict = variant.zero? ? baseline : verdict_cells(variant, primary, nil)
          ["#{place + 1}. #{@result.names.fetch(variant)}", *values, *verdict]
        end
        titles = metrics.map { |metric| Figures.title(metric, @run) }
        Table.new(["rank", *titles, *verdict_heading], rows, title: "Ranking")
      end

      #: (Integer) -> Run::Measurement
      def total(variant) = @result.totals.fetch(variant)

      #: () -> Array[Metric]
      def measured
        @run.metrics.select { |metric| @result.totals.any? { |total| total.value(metric) } }
      end

      #: (String, String, Integer?, Array[Table::row]) -> Table
      def table(title, first_column, variant, rows)
        heading = [first_column, @result.names.fetch(0)]
        return Table.new(heading, rows, title: title) unless variant

        name = @result.names.fetch(variant)
        Table.new([*heading, name, *verdict_heading], rows, title: "#{title} of #{name}")
      end

      #: () -> Array[String]
      def verdict_heading
        ["change", "#{Figures.share(@run.settings.confidence)} interval", "outcome"]
      end

      #: (String, Integer?, Metric, Integer?) -> Table::row
      def row(label, variant, metric, endpoint)
        totals = variant ? @result.totals_beside(variant) : [total(0)]
        values = totals.map { |side| Cell::Number.new(side.value(metric, endpoint)) }
        return [label, *values] unless variant

        [label, *values, *verdict_cells(variant, metric, endpoint)]
      end

      # A change is shown only if it has an interval that says something.
      #
      #: (Integer, Metric, Integer?) -> Table::row
      def verdict_cells(variant, metric, endpoint)
        comparison = @result.comparisons.find(variant, metric, endpoint)
        return [Cell::BLANK, Cell::BLANK, Cell::BLANK] unless comparison

        outcome = Cell::Outcome.new(@result.outcome(comparison))
        interval = Cell.interval(comparison.verdict)
        return [Cell::UNKNOWN, Cell::Note.new(why_no_interval(comparison)), outcome] unless interval

        [Cell::Change.new(comparison.verdict.change), interval, outcome]
      end

      #: (Comparison) -> String
      def why_no_interval(comparison)
        return "too few values" if @run.series?
        return "too few rounds" if comparison.verdict.low

        enough_rounds = @run.measurements(comparison.variant).size >= FEWEST_ROUNDS
        (enough_rounds && zeros?(comparison)) ? "too often zero" : "too few rounds"
      end

      # True if rounds were left out because a value of zero has no ratio.
      #
      #: (Comparison) -> bool
      def zeros?(comparison)
        return false if comparison.metric.exact

        parts = @run.measurements(0) + @run.measurements(comparison.variant)
        parts.any? { |part| part.value(comparison.metric, comparison.endpoint)&.zero? }
      end
    end
  end
end
