# frozen_string_literal: true

module Paceline
  module Machine
    # The result of `noise`: the smallest change that this machine can detect.
    class NoiseResult < Report::Result
      MINUTES = [1, 5, 30].freeze #: Array[Integer]
      FEWEST_ROUNDS = 3

      #: () -> Array[String]
      def sentences
        noise = spread
        unless noise
          return ["#{Figures.count(rounds, "round")} say too little about the noise. " \
            "Raise --budget or --rounds."]
        end

        changes = MINUTES.map { |minutes| smallest_text(minutes) }.join(", ")
        [
          "The smallest change in #{metric.label} that this machine can detect is #{changes}.",
          "Identical variants differ by #{percent(noise)} from round to round, " \
            "and a round takes #{Figures.number(round_seconds)} s."
        ]
      end

      #: () -> Array[Table]
      def tables
        return [] unless spread

        rows = MINUTES.map do |minutes|
          change = smallest(minutes)
          cell = change ? share(change) : Cell::Note.new("too few rounds")
          ["#{minutes} min", Cell::Count.new(rounds_in(minutes)), cell]
        end
        [Table.new(["time", "rounds", "smallest change"], rows,
          title: "What this machine can detect"), *super]
      end

      #: () -> Array[String]
      def footnotes
        return [] unless spread

        uncertainty = Figures.percent(1 / Math.sqrt(2.0 * (rounds - 1)))
        ["Such a change is found four times in five, with rounds as long as these. " \
          "A change inside --margin is called `same`. " \
          "The spread of #{rounds} rounds is itself uncertain by about #{uncertainty}."]
      end

      #: () -> Array[[String, String]]
      def warnings
        outcomes = comparisons.primary.map { |comparison| outcome(comparison) }
        return super unless outcomes.intersect?(%i[better worse])

        message = "The subject came out unlike itself. " \
          "If a second run says so too, verdicts here cannot be trusted."
        [["itself_differs", message], *super]
      end

      #: () -> Run::Record::json
      def to_h
        noise = {
          "spread" => spread&.round(6), "round_s" => (round_seconds.round(3) if spread),
          "detectable" => MINUTES.filter_map { |minutes| smallest_hash(minutes) if spread }
        }
        super.merge("noise" => noise)
      end

      private

      #: () -> Metric
      def metric = run.settings.metric

      #: () -> Float?
      def spread = (comparisons.primary.first&.verdict&.spread if rounds >= FEWEST_ROUNDS)

      #: (Integer) -> Integer
      def rounds_in(minutes) = (minutes * 60 / round_seconds).floor

      #: (Integer) -> Float?
      def smallest(minutes)
        comparisons.primary.fetch(0).judge.detectable(rounds_in(minutes), spread.to_f)
      end

      #: (Integer) -> String
      def smallest_text(minutes)
        change = smallest(minutes)
        "#{change ? percent(change) : "nothing yet"} in #{Figures.count(minutes, "minute")}"
      end

      #: (Integer) -> Run::Record::json
      def smallest_hash(minutes)
        change = smallest(minutes)&.round(6)
        {"minutes" => minutes, "rounds" => rounds_in(minutes), "change" => change}
      end

      # A tiny change gets two decimals, so that it does not read as 0%.
      #
      #: (Float) -> Cell::Share
      def share(change) = Cell::Share.new(change, (2 if change < 0.00095))

      #: (Float) -> String
      def percent(change) = CellText.of(share(change))
    end
  end
end
