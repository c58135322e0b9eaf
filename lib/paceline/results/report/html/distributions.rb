# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # How the times are spread: in all, in the tail, and by endpoint.
      class Distributions < Topic
        FEWEST = 10
        TAIL_STEPS = 50
        AT_CAPACITY = "Each variant is shown at the highest load that it held, " \
          "or else at its first."
        POOLED = "All rounds are pooled here. A percentile that is also a metric shows the " \
          "change of its verdict. The other differences have no interval, and are no verdict."
        PERCENTILES = [50, 75, 90, 95, 99, 99.9, 99.99].freeze #: Array[Integer | Float]
        SHARES = [0.2, *1..99, 99.5].map { |percent| percent / 100.0 }.freeze #: Array[Float]

        #: () -> String
        def title = "Distribution"

        #: () -> Array[block]
        def blocks
          return [] unless enough_samples?
          return [tag("p", AT_CAPACITY, class: "note"), cumulative, tail] if result.climb?

          shown = [cumulative, tail, percentiles] #: Array[block]
          primary.empty? ? shown : [*shown, tag("p", POOLED, class: "note"), *by_endpoint]
        end

        private

        # A distribution needs more than one value for each round.
        #
        #: () -> bool
        def enough_samples?
          first = ranked.min
          return false if !first || run.unit == "test"

          times(first).count >= [FEWEST, run.measurements(first).size + 1].max
        end

        #: (Integer) -> Load::Distribution
        def times(variant) = total(variant).tally.times

        # The quantiles of each variant. The block gets its number of samples, and picks the shares.
        #
        #: () { (Integer) -> Array[Float] } -> Array[spec]
        def points
          drawn.select { |variant| times(variant).count.positive? }.flat_map do |variant|
            shares = yield times(variant).count
            shares.zip(Quantiles.new(times(variant)).at(shares)).map do |share, time|
              within = "#{"%g" % (share * 100).round(4)}% within #{Figures.number(time)} ms"
              {variant: name(variant), share: share, nines: -Math.log10(1 - share), time: time,
               tip: "#{name(variant)}\n#{within}"}
            end
          end
        end

        #: (Array[spec]) -> spec
        def time_axis(rows) = Chart.logarithmic("time", "time (ms)", rows.map { _1.fetch(:time) })

        #: () -> Exhibit
        def cumulative
          rows = points { SHARES }
          share = Chart.number("share", "share of #{run.unit}s", axis: {format: "%", tickCount: 5})
          caption = "The share that took no longer. Further left is faster."
          encoding = {x: time_axis(rows), y: share, order: {field: "share"}}
          exhibit("Cumulative distribution", caption, rows, [lines(encoding)])
        end

        #: () -> Exhibit
        def tail
          rows = points { |count| tail_shares(count) }
          label = "format(1 - pow(10, -datum.value), '.6~p')"
          nines = Chart.number("nines", "percentile", scale: {nice: false, zero: false},
            axis: {values: [Math.log10(2), 1, Math.log10(20), *2..8], labelExpr: label})
          caption = "Each step to the right opens up the slowest tenth."
          exhibit("The tail", caption, rows, [lines({x: nines, y: time_axis(rows)})])
        end

        # From the median to the second slowest sample, in even steps on a logarithmic scale.
        # The line also passes through each percentile that the tables name.
        #
        #: (Integer) -> Array[Float]
        def tail_shares(count)
          slowest = 2.0 / [count, 2].max
          steps = (0..TAIL_STEPS).map { |step| 1 - 0.5 * slowest**step.fdiv(TAIL_STEPS) }
          named = PERCENTILES.map { |percent| percent / 100.0 }.select { _1 < steps.fetch(-1) }
          (steps | named).sort
        end

        # A percentile is shown only if at least one sample lies above it.
        #
        #: () -> Table
        def percentiles
          count = times(ranked.min.to_i).count
          known = PERCENTILES.select { |percent| (count * (100 - percent.to_f)).round >= 100 }
          labels = [*known.map { |percent| "p#{percent}" }, "max"]
          rows = ranked.sort.select { |variant| times(variant).count.positive? }.map do |variant|
            figures = labels.zip(values(variant, known), values(0, known))
            cells = figures.map { |label, own, baseline| percentile(variant, label, own, baseline) }
            [name(variant), *cells]
          end
          Table.new(["time (ms)", *labels], rows, title: "Percentiles")
        end

        # The page gives one change for each figure. So a verdict's change replaces the pooled one.
        #
        #: (Integer, String, Float?, Float?) -> Cell::t
        def percentile(variant, label, own, baseline)
          return Cell::Number.new(own) if !own || primary.empty? || variant.zero?

          judged = run.metrics.find { |metric| metric.name == "#{label}_ms" }
          comparison = result.comparisons.find(variant, judged) if judged
          return Cell.compared(own, baseline) unless comparison

          verdict = comparison.verdict
          Cell.interval(verdict) ? Cell::Compared.new(own, verdict.change) : Cell::Number.new(own)
        end

        #: (Integer, Array[Integer | Float]) -> Array[Float?]
        def values(variant, percents)
          shares = percents.map { |percent| percent / 100.0 }
          [*Quantiles.new(times(variant)).at(shares), times(variant).max]
        end

        #: () -> Array[Markup]
        def by_endpoint
          return [] if total(0).tally.by_endpoint.size < 2

          tables = Ranking.new(result).leaders.map { |variant| endpoint_tails(variant) }
          [folded("p95 and p99 of each endpoint", tables)]
        end

        #: (Integer) -> Table
        def endpoint_tails(variant)
          rows = total(variant).tally.by_endpoint.sort_by(&:first).map do |index, own|
            baseline = total(0).tally.by_endpoint[index]
            cells = [95, 99].flat_map do |percent|
              before = baseline&.percentile(percent)
              [Cell::Number.new(before), Cell.compared(own.percentile(percent), before)]
            end
            [run.endpoints.fetch(index), Cell::Count.new(own.count), *cells]
          end
          columns = %w[p95 p99].product([name(0), name(variant)]).map { |words| words.join(" of ") }
          Table.new(["time (ms)", "#{run.unit}s", *columns], rows, title: name(variant))
        end
      end
    end
  end
end
