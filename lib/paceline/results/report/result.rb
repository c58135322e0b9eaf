# frozen_string_literal: true

module Paceline
  module Report
    # What a run found. Every output is made from this, and this from the run
    # folder alone.
    class Result
      FORMAT = 1

      # By command: the subclass that reads its runs. Other commands use Result itself.
      # The classes belong to the features, a later layer, so they are named here and not loaded.
      KINDS = {
        "audit" => "Audit::Result",
        "bisect" => "History::BisectResult",
        "capacity" => "Capacity::Result",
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
        "gate" => "Ci::GateSection",
        "explanation" => "Profile::ExplainSection",
        "shards" => "Fleet::Section"
      }.freeze #: Hash[String, String]

      attr_reader :run #: Run::Folder
      attr_reader :comparisons #: Comparisons

      # @rbs @totals: Array[Run::Measurement]?
      # @rbs @responses: Hash[Integer, Responses]
      # @rbs @sections: Array[Section]?

      # The kind of result that the run's command has.
      #
      #: (Run::Folder) -> Result
      def self.of(run) = Paceline.const_get(KINDS.fetch(run.head["command"], "Report::Result")).new(run)

      #: (Run::Folder) -> void
      def initialize(run)
        @run = run
        @comparisons = Comparisons.new(run)
        @responses = {}
      end

      #: () -> Integer
      def rounds = run.rounds.size

      #: () -> Array[String]
      def names = run.variants

      # Each variant over all rounds.
      #
      #: () -> Array[Run::Measurement]
      def totals = (@totals ||= names.each_index.map { |variant| Run::Measurement.pool(run.measurements(variant)) })

      #: () -> Float
      def round_seconds = Stats::Summary.mean(run.rounds.map { |round| round.record.fetch("seconds") })

      # With those of a round that they ended.
      #
      #: (Integer) -> Integer
      def errors(variant)
        totals.fetch(variant).tally.counts[:errors] + run.head.dig("ending", "failed", names.fetch(variant)).to_i
      end

      #: (Integer) -> Responses
      def responses(variant) = (@responses[variant] ||= Responses.new(self, variant))

      # The verdict's outcome, unless the experiment itself casts doubt on it.
      #
      #: (Comparison) -> Symbol
      def outcome(comparison) = doubt(comparison) ? :undecided : comparison.verdict.outcome

      # Why an outcome is not believed, if it is not. One that goes against the
      # side which had an unfair advantage stands.
      #
      #: (Comparison) -> String?
      def doubt(comparison)
        outcome = comparison.verdict.outcome
        breakage = responses(comparison.variant).breakage(comparison.endpoint)
        return breakage if breakage && (comparison.primary || outcome != :worse)
        return "a few values lie so far out that the plain means tell otherwise" if outcome != :undecided && means_differ?(comparison)

        sides = [[comparison.variant, 0, :worse], [0, comparison.variant, :better]] #: Array[[Integer, Integer, Symbol]]
        sides.filter_map do |one, other, against|
          advantage(one, other, comparison) unless outcome == against || outcome == :undecided
        end.first
      end

      #: () -> Array[Section]
      def sections = (@sections ||= SECTIONS.select { |key, _| run.head[key] }.values.map { |name| Paceline.const_get(name).new(self) })

      #: () -> Array[String]
      def sentences = Answer.new(self).sentences + sections.flat_map(&:sentences)

      #: () -> Array[Table]
      def tables = ComparisonTables.new(self).to_a + sections.flat_map(&:tables)

      # What the HTML report shows of this kind of result, beside the charts that all have.
      #
      #: () -> Array[Exhibit]
      def exhibits = sections.flat_map(&:exhibits)

      # Whether each round is another step of load, and no repeat of the others.
      #
      #: () -> bool
      def climb? = false

      # A chart's row for each such step of the first so many variants, with the time at a percentile such as "p99".
      #
      #: (String, Integer) -> Array[Hash[Symbol, untyped]]
      def load_steps(percentile, variants) = []

      # What was really running, in a line for each variant.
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
          **run.settings.slice("seed", "confidence", "margin"), "answer" => sentences,
          "variants" => names.each_index.map { |variant| variant_hash(variant) },
          "comparisons" => comparisons.all.map { |comparison| comparison_hash(comparison) },
          "responses" => names.each_index.flat_map { |variant| responses(variant).to_a },
          "checks" => comparisons.primary.map { |comparison| Reservations.new(self, comparison).to_h },
          "warnings" => warnings.map { |code, message| {"code" => code, "message" => message} }
        }.merge(*sections.map(&:to_h))
      end

      # Whether one variant had more failed requests than another, beyond chance.
      #
      #: (Integer, Integer) -> bool
      def fails_more?(one, other) = errors(one) > errors(other) + 2 * Math.sqrt(errors(other))

      # Failures are often quick, and so are redirects. Means are compared for each
      # step, but percentiles and endpoints cannot be.
      #
      #: (Integer, Integer, Comparison) -> String?
      def advantage(one, other, comparison)
        name = names.fetch(one)
        return "requests to #{name} failed" if fails_more?(one, other)
        return unless comparison.endpoint || comparison.metric.name.match?(/\Ap\d/)

        share = ->(variant) { totals.fetch(variant).then { |total| total.per_request(total.tally.counts[:redirected].to_f) } } #: ^(Integer) -> Float
        "#{name} redirects more often" if share.call(one) > share.call(other) + 0.01
      end

      private

      # Values from elsewhere may be single runs, with pauses that a geometric mean all but hides.
      #
      #: (Comparison) -> bool
      def means_differ?(comparison)
        before, after = [0, comparison.variant].map { |side| totals.fetch(side).value(comparison.metric) } if run.head["series"]
        return false unless before && after

        change = after / before - 1
        (comparison.verdict.outcome == :same) ? change.abs > run.settings.fetch("margin") : (change * comparison.verdict.change).negative?
      end

      #: (Integer) -> Hash[String, untyped]
      def variant_hash(variant)
        total = totals.fetch(variant)
        {
          "name" => names.fetch(variant), "requests" => total.tally.times.count, "errors" => errors(variant),
          "observed" => total.record["observed"] || {}, "warmup" => total.warmup&.transform_values { |value| value.round(4) },
          "boot_profile" => run.head.dig("boot_profiles", names.fetch(variant)), "metrics" => metrics_hash(total),
          "endpoints" => total.tally.by_endpoint.sort_by(&:first).map { |index, times| endpoint_hash(total, index, times) }
        }
      end

      #: (Run::Measurement) -> Hash[String, Float?]
      def metrics_hash(total) = run.metrics.to_h { |metric| [metric.name, Figures.rounded(total.value(metric))] }

      #: (Run::Measurement, Integer, Load::Distribution) -> Hash[String, untyped]
      def endpoint_hash(total, index, times)
        {"name" => run.endpoints.fetch(index), "requests" => times.count, "mean_ms" => Figures.rounded(times.mean)}
      end

      #: (Comparison) -> Hash[String, untyped]
      def comparison_hash(comparison)
        verdict = comparison.verdict
        {
          "variant" => names.fetch(comparison.variant), "metric" => comparison.metric.name,
          "endpoint" => comparison.endpoint&.then { |index| run.endpoints.fetch(index) }, "primary" => comparison.primary,
          "change" => verdict.change.round(6), "low" => verdict.low&.floor(6), "high" => verdict.high&.ceil(6),
          "outcome" => outcome(comparison).to_s, "rounds" => verdict.rounds, "spread" => verdict.spread.round(6)
        }
      end
    end
  end
end
