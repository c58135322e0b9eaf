# frozen_string_literal: true

module Paceline
  module Report
    # The result's tables as rows of text, the first of each being its heading.
    class Tables
      # @rbs!
      #   type table = Array[Array[String]]

      DETAILED = 3

      # Fewer rounds than this give no interval in any case.
      FEWEST_ROUNDS = 4
      WORDS = %w[outcome histogram first endpoint place noise started command status answer].freeze #: Array[String]

      # @rbs @result: Result

      # Whether a column holds words, which go to the left, and not figures.
      #
      #: (table, Integer) -> bool
      def self.words?(rows, column) = column.zero? || WORDS.include?(rows.fetch(0)[column])

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      # Metrics and endpoints, for each variant against the baseline. A matrix is
      # ranked first, and only its best few get tables of their own.
      #
      #: () -> Array[table]
      def to_a
        return [] if @result.rounds.zero?

        boots = BootTables.of(@result.run)
        ranked = Ranking.new(@result).variants
        variants = (@result.names.size == 1) ? [nil] : (ranked - [0]).first(DETAILED) #: Array[Integer?]
        details = variants.flat_map { |variant| (boots.any? || !@result.comparisons.by_endpoint?) ? [metrics(variant)] : [metrics(variant), endpoints(variant)] } + boots
        (ranked.size > 2) ? [ranking(ranked), *details] : details
      end

      # What was really running, in a line for each variant.
      #
      #: (?with_warmup: bool) -> Array[String]
      def observed(with_warmup: true)
        files = @result.run.head.dig("plan", "files") if @result.run.head["series"]
        return ["Measured elsewhere, and read from #{files.join(", ")}."] if files

        @result.names.zip(@result.totals).filter_map do |name, total|
          facts = total&.record&.[]("observed")
          next unless total && facts && facts["ruby"]

          ruby = "#{name}: #{facts["ruby_description"].to_s[/\A(?!ruby )\S+ \S+/] || "Ruby #{facts["ruby"]}"}, JIT #{facts["jit"]}, #{facts["allocator"]}"
          next ruby unless facts["server"]

          "#{[ruby, *facts["pinned"].to_a.map { |pin| pin.join(" ") }].join(", ")}, #{facts["server"]} with " \
            "#{Figures.count(facts["workers"], "worker")} of #{Figures.count(facts["threads"], "thread")}#{warmup(total) if with_warmup}"
        end
      end

      #: () -> String
      def extent
        requests = @result.run.rounds.flat_map(&:measurements).sum { |total| total.tally.times.count }
        return Figures.count(requests, @result.run.unit) if @result.run.head["series"]

        "#{Figures.count(@result.rounds, "round")}, #{Figures.count(requests, "timed #{@result.run.unit.sub("iteration", "slice")}")}, " \
          "seed #{@result.run.settings["seed"]}"
      end

      #: (Integer?) -> table
      def metrics(variant)
        [heading("metric", variant), *measured.map { |metric| row(Figures.title(metric, @result.run), variant, metric, nil) }]
      end

      #: (Integer?) -> table
      def endpoints(variant)
        seen = [0, variant.to_i].flat_map { |index| @result.totals.fetch(index).tally.by_endpoint.keys }.uniq.sort
        rows = seen.map { |index| row(@result.run.endpoints.fetch(index), variant, Metric.fetch("mean_ms"), index) }
        [heading("mean time (ms)", variant), *rows]
      end

      private

      #: () -> Array[Metric]
      def measured = @result.run.metrics.select { |metric| @result.totals.any? { |total| total.value(metric) } }

      #: (Run::Measurement) -> String?
      def warmup(total)
        found = total.warmup or return
        slower = found.fetch("change")
        "; warm-up took #{found.fetch("requests").round} requests, #{Figures.percent(slower)} #{slower.negative? ? "faster" : "slower"} than later ones"
      end

      #: (Array[Integer]) -> table
      def ranking(variants)
        metrics = [Metric.fetch(@result.run.settings.fetch("metric"))] | ([Metric.fetch("memory_mb")] & measured)
        rows = variants.each_with_index.map do |variant, place|
          values = metrics.map { |metric| Figures.number(@result.totals.fetch(variant).value(metric)) }
          judged = variant.zero? ? ["", "", "baseline"] : judgement(@result.comparisons.find(variant, metrics.fetch(0)))
          ["#{place + 1}. #{@result.names.fetch(variant)}", *values, *judged]
        end
        [["rank", *metrics.map { |metric| Figures.title(metric, @result.run) }, *heading("", 1).last(3)], *rows]
      end

      #: (String, Integer?) -> Array[String]
      def heading(title, variant)
        interval = "#{Figures.share(@result.run.settings["confidence"])} interval"
        judged = variant ? [@result.names.fetch(variant), "change", interval, "outcome"] : [] #: Array[String]
        [title, @result.names.fetch(0), *judged]
      end

      #: (String, Integer?, Metric, Integer?) -> Array[String]
      def row(label, variant, metric, endpoint)
        values = [0, variant].compact.map { |index| Figures.number(@result.totals.fetch(index).value(metric, endpoint)) }
        return [label, *values] unless variant

        [label, *values, *judgement(@result.comparisons.find(variant, metric, endpoint))]
      end

      # No change is shown that has no interval to go with it.
      #
      #: (Comparison?) -> Array[String]
      def judgement(comparison)
        return ["", "", ""] unless comparison

        interval = Figures.interval(comparison.verdict)
        change = interval ? Figures.change(comparison.verdict.change) : "?"
        [change, interval || lack(comparison), @result.outcome(comparison).to_s]
      end

      # A round with a zero has no ratio, and is left out.
      #
      #: (Comparison) -> String
      def lack(comparison)
        return "too few values" if @result.run.head["series"]

        sides = [0, comparison.variant].map { |side| @result.run.measurements(side) }
        zeros = !comparison.metric.exact && sides.flatten.any? { |part| part.value(comparison.metric, comparison.endpoint)&.zero? }
        (zeros && sides.fetch(1).size >= FEWEST_ROUNDS) ? "too often zero" : "too few rounds"
      end
    end
  end
end
