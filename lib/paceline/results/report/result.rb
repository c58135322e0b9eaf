# frozen_string_literal: true

module Paceline
  module Report
    # What a run found. It reads only the run folder, and every format is made from it.
    class Result
      FORMAT = 1

      # By command: the subclass that reads its runs. Other commands use Result itself.
      # The classes belong to the features, a later layer, so they are named here and not loaded.
      KINDS = {
        "audit" => "Audit::Result",
        "bisect" => "History::BisectResult",
        "capacity" => "Capacity::Result",
        "diff" => "Diff::Result",
        "fix" => "Fix::Result",
        "history" => "History::Result",
        "hosts" => "Machine::SideBySide",
        "import" => "Import::Result",
        "load" => "Report::LoadResult",
        "machine" => "Machine::Result",
        "memory" => "Memory::Result",
        "noise" => "Machine::NoiseResult",
        "profile" => "Profile::Result",
        "suite" => "Suite::Result",
        "tune" => "Tune::Result",
        "watch" => "Memory::WatchResult"
      }.freeze #: Hash[String, String]

      # By a key of run.json: the Section that a run with that key gets.
      SECTIONS = {
        "counts" => "Diff::Section",
        "growth" => "Growth::Section",
        "gate" => "Ci::GateSection",
        "explanation" => "Profile::ExplainSection",
        "shards" => "Fleet::Section"
      }.freeze #: Hash[String, String]

      OUTLIERS = "a few values lie so far out that the plain means tell otherwise"

      attr_reader :run #: Run::Folder
      attr_reader :comparisons #: Comparisons

      # @rbs @totals: Array[Run::Measurement]?
      # @rbs @baselines: Hash[Integer, Run::Measurement]
      # @rbs @responses: Hash[Integer, Responses]
      # @rbs @sections: Array[Section]?

      # The result of the kind that the run's command has.
      #
      #: (Run::Folder) -> Result
      def self.of(run) = Paceline.const_get(KINDS.fetch(run.command, "Report::Result")).new(run)

      #: (Run::Folder) -> void
      def initialize(run)
        @run = run
        @comparisons = Comparisons.new(run)
        @baselines = {}
        @responses = {}
      end

      #: () -> Integer
      def rounds = run.rounds.size

      #: () -> Array[String]
      def names = run.variants

      # Each variant's measurements, pooled over all rounds.
      #
      #: () -> Array[Run::Measurement]
      def totals
        @totals ||= names.each_index.map { Run::Measurement.pool(run.measurements(_1)) }
      end

      # The baseline's total and a variant's. If that dropped out, both are of its rounds alone,
      # as the machine's speed may have changed since.
      #
      #: (Integer) -> Array[Run::Measurement]
      def totals_beside(variant)
        [@baselines[variant] ||= baseline_for(variant), totals.fetch(variant)]
      end

      # What one round adds to the length of the run.
      #
      #: () -> Float
      def round_seconds = Stats::Summary.mean(run.rounds.map { _1.seconds / _1.side_by_side })

      # The failed requests, including those of an unfinished round that they ended.
      #
      #: (Integer) -> Integer
      def errors(variant)
        at_the_end = run.ending.failed_requests.fetch(names.fetch(variant), 0)
        totals.fetch(variant).tally.counts[:errors] + at_the_end
      end

      #: (Integer) -> Responses
      def responses(variant) = (@responses[variant] ||= Responses.new(self, variant))

      # The verdict's outcome, or :undecided if there is a reason to doubt it.
      #
      #: (Comparison) -> Symbol
      def outcome(comparison) = doubt(comparison) ? :undecided : comparison.verdict.outcome

      # Why the verdict's outcome cannot be trusted, or nil if it can.
      #
      #: (Comparison) -> String?
      def doubt(comparison)
        outcome = comparison.verdict.outcome
        breakage = responses(comparison.variant).breakage(comparison.endpoint)
        return breakage if breakage && (comparison.primary || outcome != :worse)
        return if outcome == :undecided
        return OUTLIERS if means_differ?(comparison)

        # An outcome stands if it goes against the side that had an unfair advantage.
        for_variant = advantage(comparison.variant, 0, comparison) unless outcome == :worse
        for_variant || (advantage(0, comparison.variant, comparison) unless outcome == :better)
      end

      #: () -> Array[Section]
      def sections
        @sections ||= SECTIONS.filter_map do |key, name|
          Paceline.const_get(name).new(self) if run.head.raw(key)
        end
      end

      #: () -> Array[String]
      def sentences = Answer.new(self).sentences + sections.flat_map(&:sentences)

      #: () -> Array[Table]
      def tables = ComparisonTables.new(self).to_a + sections.flat_map(&:tables)

      # True if all that it says is how its variants measured and compared.
      #
      #: () -> bool
      def plain? = instance_of?(Result)

      # What the short text shows after the sentences, with about this many rows.
      # Nil for a kind of result that is always printed whole.
      #
      #: (Integer) -> Overview?
      def overview(rows)
        return unless plain?

        (names.size == 1) ? ComparisonTables.new(self).overview : Changes.new(self).overview(rows)
      end

      # The outcome that the first sentence tells of, which gives it its colour on a terminal.
      #
      #: () -> Symbol?
      def mood = (Answer.new(self).mood if plain?)

      # The command that would settle an undecided answer, if more rounds can.
      #
      #: () -> String?
      def next_step = (Answer.new(self).next_step if plain?)

      # What to change in the app, the largest gain first.
      #
      #: () -> Array[Remedy]
      def remedies = []

      # The charts that the HTML report adds for this kind of result.
      #
      #: () -> Array[Exhibit]
      def exhibits = sections.flat_map(&:exhibits)

      # True if each round had another load, as in `capacity`.
      #
      #: () -> bool
      def climb? = false

      # For such a run: a chart's row for each step of the first `variants` variants, with the
      # time at a percentile such as "p99".
      #
      #: (String, Integer) -> Array[Hash[Symbol, untyped]]
      def load_steps(percentile, variants) = []

      # What really ran, in one line for each variant.
      #
      #: () -> Array[String]
      def observed = Description.new(self).observed

      #: () -> String
      def extent = Description.new(self).extent

      # Texts to show as they are, each with a title.
      #
      #: () -> Array[[String, String]]
      def listings
        return [] unless instance_of?(Result)

        Ranking.new(self).leaders.filter_map { |variant| responses(variant).listing }
      end

      # Lines that go under the tables. Other kinds of result have tables of their own.
      #
      #: () -> Array[String]
      def footnotes = instance_of?(Result) ? Footnotes.new(self).to_a : []

      # A code and a message for each.
      #
      #: () -> Array[[String, String]]
      def warnings = Warnings.new(self).to_a + sections.flat_map(&:warnings)

      #: () -> Hash[String, untyped]
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "rounds" => rounds, "baseline" => names.first,
          **run.settings.to_h.slice("seed", "confidence", "margin"), "answer" => sentences,
          "variants" => names.each_index.map { |variant| variant_hash(variant) },
          "comparisons" => comparisons.all.map { |comparison| comparison_hash(comparison) },
          "responses" => names.each_index.flat_map { |variant| responses(variant).to_a },
          "checks" => comparisons.primary.map { |each| Reservations.new(self, each).to_h },
          "warnings" => warning_hashes, **run.head.to_h.slice("time_spent")
        }.merge(*sections.map(&:to_h))
      end

      # True if one variant had more failed requests than another, beyond chance.
      #
      #: (Integer, Integer) -> bool
      def fails_more?(one, other) = errors(one) > errors(other) + 2 * Math.sqrt(errors(other))

      # Names an unfair advantage of one variant over the other: failures, redirects and frames are
      # often quick. Overall means are corrected for the last two, but percentiles and endpoints
      # cannot be.
      #
      #: (Integer, Integer, Comparison) -> String?
      def advantage(one, other, comparison)
        name = names.fetch(one)
        return "requests to #{name} failed" if fails_more?(one, other)
        return unless comparison.endpoint || comparison.metric.name.match?(/\Ap\d/)

        more = redirect_share(one) > redirect_share(other) + 0.01
        "#{name} redirects more often or loads more frames" if more
      end

      private

      #: (Integer) -> Run::Measurement
      def baseline_for(variant)
        own = run.rounds.select { |round| round.of(names.fetch(variant)).any? }
        return totals.fetch(0) if own.size == rounds || climb? || !run.paired?

        Run::Measurement.pool(own.flat_map { |round| round.of(names.fetch(0)) })
      end

      #: () -> Array[Hash[String, String]]
      def warning_hashes = warnings.map { |code, message| {"code" => code, "message" => message} }

      #: (Integer) -> Float
      def redirect_share(variant)
        total = totals.fetch(variant)
        total.per_request(total.tally.counts[:redirected].to_f)
      end

      # True if the plain means contradict the verdict. Values from elsewhere may be single runs,
      # with pauses that a geometric mean almost hides.
      #
      #: (Comparison) -> bool
      def means_differ?(comparison)
        return false unless run.series?

        before = totals.fetch(0).value(comparison.metric)
        after = totals.fetch(comparison.variant).value(comparison.metric)
        return false unless before && after

        change = after / before - 1
        return change.abs > run.settings.margin if comparison.verdict.outcome == :same

        (change * comparison.verdict.change).negative?
      end

      #: (Integer) -> Hash[String, untyped]
      def variant_hash(variant)
        name = names.fetch(variant)
        total = totals.fetch(variant)
        endpoints = total.tally.by_endpoint.sort_by(&:first)
        {
          "name" => name, "requests" => total.tally.times.count, "errors" => errors(variant),
          "observed" => total.observed.to_h,
          "warmup" => total.warmup&.to_h&.transform_values { |value| value.round(4) },
          "boot_profile" => run.head.boot_profiles[name], "metrics" => metrics_hash(total),
          "endpoints" => endpoints.map { |index, times| endpoint_hash(total, index, times) }
        }
      end

      #: (Run::Measurement) -> Hash[String, Float?]
      def metrics_hash(total)
        run.metrics.to_h { |metric| [metric.name, Figures.rounded(total.value(metric))] }
      end

      #: (Run::Measurement, Integer, Load::Distribution) -> Hash[String, untyped]
      def endpoint_hash(total, index, times)
        name = run.endpoints.fetch(index)
        {"name" => name, "requests" => times.count, "mean_ms" => Figures.rounded(times.mean)}
      end

      #: (Comparison) -> Hash[String, untyped]
      def comparison_hash(comparison)
        verdict = comparison.verdict
        endpoint = comparison.endpoint
        {
          "variant" => names.fetch(comparison.variant), "metric" => comparison.metric.name,
          "endpoint" => endpoint && run.endpoints.fetch(endpoint), "primary" => comparison.primary,
          "change" => verdict.change.round(6),
          "low" => verdict.low&.floor(6), "high" => verdict.high&.ceil(6),
          "outcome" => outcome(comparison).to_s,
          "rounds" => verdict.rounds, "spread" => verdict.spread.round(6)
        }
      end
    end
  end
end
