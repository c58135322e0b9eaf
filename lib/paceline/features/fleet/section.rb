# frozen_string_literal: true

module Paceline
  module Fleet
    # Where a run's rounds were measured, and whether those places agree about the change.
    class Section < Report::Section
      # @rbs @places: Hash[String, Array[Run::Round]]?

      #: () -> Array[Table]
      def tables
        return [] if places.size < 2

        shown = comparisons.first(Report::Ranking::DETAILED)
        rows = places.map do |name, rounds|
          changes = shown.map { |comparison| change(comparison, rounds) }
          cells = changes.map { |value| value ? Cell::Change.new(value) : Cell::BLANK }
          [name, Cell::Count.new(rounds.size), Cell::Number.new(baseline(rounds)), *cells]
        end
        heading = ["host", "rounds", "#{result.names.first}: #{metric.title(result.run.unit)}"]
        names = shown.map { |comparison| variant_name(comparison) }
        [Table.new(heading + names, rows, title: "By host")]
      end

      #: () -> Array[[String, String]]
      def warnings
        messages = comparisons.filter_map { |comparison| disagreement(comparison) }
        found = messages.map { |message| ["hosts_disagree", message] } #: Array[[String, String]]
        missing = missing_shards
        found << ["shards_missing", missing] if missing
        found
      end

      #: () -> Run::Record::json
      def to_h
        hosts = places.map do |name, rounds|
          changes = comparisons.to_h { |one| [variant_name(one), change(one, rounds)&.round(6)] }
          {"name" => name, "rounds" => rounds.map(&:index), "changes" => changes}
        end
        {"hosts" => hosts}
      end

      private

      #: () -> Array[Report::Comparison]
      def comparisons = result.comparisons.primary

      #: () -> Metric
      def metric = result.run.settings.metric

      #: () -> Float
      def margin = result.run.settings.margin

      #: (Report::Comparison) -> String
      def variant_name(comparison) = result.names.fetch(comparison.variant)

      # Machines in CI often share one name, so each shard is a place of its own.
      #
      #: () -> Hash[String, Array[Run::Round]]
      def places
        @places ||= result.run.places.group_by { |part| label(part) }.transform_values do |parts|
          numbers = parts.flat_map(&:rounds)
          result.run.rounds.select { |round| numbers.include?(round.number) }
        end.reject { |_, rounds| rounds.empty? }
      end

      #: (Run::Place) -> String
      def label(part) = "#{part.host || "unknown"}#{" (shard #{part.shard})" if part.shard}"

      #: (Array[Run::Round]) -> Float?
      def baseline(rounds)
        Run::Measurement.pool(rounds.flat_map { _1.of(result.names.fetch(0)) }).value(metric)
      end

      # The variant over the baseline, in each round.
      #
      #: (Report::Comparison, Array[Run::Round]) -> Array[Float]
      def ratios(comparison, rounds)
        rounds.filter_map do |round|
          before, after = round.pair(variant_name(comparison)).map { _1.comparable(metric, nil) }
          after / before if before && after && before.positive? && after.positive?
        end
      end

      #: (Report::Comparison, Array[Run::Round]) -> Float?
      def change(comparison, rounds)
        all = ratios(comparison, rounds)
        Stats::Summary.geometric_mean(all) - 1 if all.any?
      end

      # Each place is judged against all the others. It compares ratios, so hosts that only differ
      # in speed agree.
      #
      #: (Report::Comparison) -> String?
      def disagreement(comparison)
        odd = places.filter_map do |name, rounds|
          own = ratios(comparison, rounds)
          rest = ratios(comparison, result.run.rounds - rounds)
          next if own.empty? || rest.empty?

          verdict = judge.unpaired(rest, own)
          size = verdict.change.abs
          [name, size] if %i[better worse].include?(verdict.outcome) && size > margin
        end
        name, = odd.max_by(&:last)
        describe(comparison, name.to_s) if name
      end

      #: (Report::Comparison, String) -> String
      def describe(comparison, name)
        own = places.fetch(name)
        here = Figures.change(change(comparison, own).to_f)
        elsewhere = Figures.change(change(comparison, result.run.rounds - own).to_f)
        "Hosts disagree about #{variant_name(comparison)}: its #{metric.label} changed " \
          "by #{here} on #{name}, and by #{elsewhere} elsewhere. " \
          "The verdict is for this mix of hosts; measure on the kind that you deploy to."
      end

      # Two places make just one question.
      #
      #: () -> Stats::Judge
      def judge
        questions = comparisons.size * ((places.size == 2) ? 1 : places.size)
        confidence = result.run.settings.confidence
        Stats::Judge.new(confidence: confidence, margin: margin, family: questions)
      end

      #: () -> String?
      def missing_shards
        shards = result.run.places.filter_map(&:shard).map { |text| Run::Shard.read(text) }
        asked = result.run.settings.rounds
        return if shards.empty? || result.rounds >= (asked || Float::INFINITY)

        lack = absent(shards) || (asked && "has #{result.rounds} of its #{asked} rounds")
        return unless lack

        "This is only a part of the experiment: it #{lack}. " \
          "Name the folders of all shards to `paceline report`."
      end

      #: (Array[Run::Shard]) -> String?
      def absent(shards)
        count = shards.fetch(0).count
        names = ((1..count).to_a - shards.map(&:number)).map { |number| "#{number}/#{count}" }
        return if names.empty? || shards.any? { |shard| shard.count != count }

        more = " and more" if names.size > 8
        "lacks shard#{"s" if names.size > 1} #{names.first(8).join(", ")}#{more}"
      end
    end
  end
end
