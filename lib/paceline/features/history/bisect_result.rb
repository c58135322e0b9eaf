# frozen_string_literal: true

module Paceline
  module History
    # What a bisection found, from its log and the runs of its experiments.
    class BisectResult < Report::Result
      # One experiment of the log, with its run.
      Measured = Struct.new(
        :kind, #: String
        :before, #: Integer
        :after, #: Integer
        :result #: Report::Result
      )

      # Adds the readers of the deciding comparison.
      class Measured
        def primary = result.comparisons.primary.fetch(0) #: Report::Comparison
        def verdict = primary.verdict #: Stats::Verdict
        def outcome = result.outcome(primary) #: Symbol
        def sentence = result.sentences.fetch(0) #: String

        # The sizes of both ends of the interval.
        def sizes = [verdict.low.to_f.abs, verdict.high.to_f.abs] #: [Float, Float]
      end

      REMEDIES = {
        better: "The good end comes first.", same: "Lower --margin, or name another --metric."
      }.freeze #: Hash[Symbol, String]

      AXES = {
        "x" => {
          "field" => "place", "type" => "quantitative", "title" => "commits after the good end"
        },
        "y" => {"field" => "change", "type" => "quantitative", "axis" => {"format" => "+.1%"}},
        "tooltip" => {"field" => "commit"}
      }.freeze #: Run::Record::json

      # @rbs @experiments: Array[Measured]?

      #: () -> Array[String]
      def sentences
        ends = experiments.first
        return ["The ends were not compared, so there is no culprit."] unless ends
        return [ends.sentence, no_difference(ends)] unless ends.outcome == :worse
        return [ends.sentence, unconfirmed] if suspects.empty?

        confirmation = experiments.fetch(-1)
        [culprit, confirmation.sentence, remainder(ends, confirmation), inside_merge].compact
      end

      #: () -> Array[Table]
      def tables
        return [] if experiments.empty?

        heading = %w[experiment against rounds change interval outcome]
        [Table.new(heading, experiments.map { |experiment| row(experiment) }, title: "Experiments")]
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        dots = experiments.select { |one| one.before.zero? }.map do |one|
          change = one.verdict.change.round(5)
          {"place" => one.after, "change" => change, "commit" => titled(one.after)}
        end
        return [] if dots.empty?

        mark = {"type" => "circle", "size" => 70}
        chart = {"data" => {"values" => dots}, "mark" => mark, "encoding" => AXES}
        [Report::Exhibit.new(title: "Each measured commit against the good end", chart: chart)]
      end

      #: () -> Array[String]
      def observed = []

      #: () -> String
      def extent
        commits = Figures.count(log.commits.size - 1, "commit")
        "#{commits}, #{Figures.count(experiments.size, "experiment")}, " \
          "#{Figures.count(all_rounds, "round")}, seed #{run.settings.seed}"
      end

      # Includes the warnings of the experiment that the answer rests on.
      #
      #: () -> Array[[String, String]]
      def warnings
        own = Unmeasurable.warnings(skipped) + Report::Warnings.new(self).to_a(%w[stopped_early])
        decisive = suspects.empty? ? experiments.first : experiments.last
        decisive ? own + decisive.result.warnings : own
      end

      #: () -> Run::Record::json
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "rounds" => all_rounds, "answer" => sentences,
          "good" => id(0), "bad" => id(-1),
          "culprit" => (id(suspects.fetch(0)) if suspects.size == 1),
          "suspects" => suspects.map { |place| id(place) },
          "experiments" => experiments.map { |experiment| experiment_hash(experiment) },
          "skipped" => skipped.map { |commit, reason| {"commit" => commit, "reason" => reason} },
          "warnings" => warning_hashes
        }
      end

      private

      def log = BisectLog.new(run.head.raw("bisect")) #: BisectLog
      def suspects = log.suspects #: Array[Integer]
      def skipped = log.skipped.map { [id(_1.place), _1.message] } #: Array[[String, String]]
      def all_rounds = experiments.sum { |experiment| experiment.result.rounds } #: Integer

      #: () -> Array[Measured]
      def experiments
        @experiments ||= log.experiments.map do |stored|
          result = Report::Result.new(Run::Folder.new(File.join(run.dir, stored.run)))
          Measured.new(stored.kind, stored.before, stored.after, result)
        end
      end

      #: (Integer) -> String
      def id(place) = log.commits.fetch(place)[0]

      #: (Integer) -> String
      def short(place) = Commit.short(id(place))

      #: (Integer) -> String
      def titled(place) = "#{short(place)} (#{log.commits.fetch(place)[1]})"

      # How much of the ends' difference an experiment shows.
      #
      #: (Measured) -> Float
      def share(experiment)
        Math.log(1 + experiment.verdict.change) / Math.log(1 + experiments.fetch(0).verdict.change)
      end

      #: (Measured) -> Table::row
      def row(experiment)
        verdict = experiment.verdict
        side = (share(experiment) > 0.5) ? "like bad" : "like good"
        [
          "#{experiment.kind}: #{short(experiment.after)}", short(experiment.before),
          Cell::Count.new(verdict.rounds), Cell::Change.new(verdict.change),
          Cell.interval(verdict) || Cell::NONE,
          (experiment.kind == "step") ? side : Cell::Outcome.new(experiment.outcome)
        ]
      end

      #: () -> String
      def culprit
        return "The culprit is #{titled(suspects.fetch(0))}." if suspects.size == 1

        range = "#{short(suspects.fetch(0) - 1)}..#{short(suspects.fetch(-1))}"
        "The culprit is one of the #{suspects.size} commits in #{range}; " \
          "all but the last cannot be measured."
      end

      #: (Measured) -> String
      def no_difference(ends)
        remedy = REMEDIES.fetch(ends.outcome, "Raise --budget or --rounds.")
        "The bad end is not shown to be worse, so there is no culprit to look for. #{remedy}"
      end

      #: () -> String
      def unconfirmed
        return "The search did not finish, so there is no culprit." unless run.ending.done?

        "No single commit was confirmed against its parent. " \
          "The change may have crept in: see `paceline history record`."
      end

      # If the culprit's interval lies below that of the ends, other commits caused the rest.
      #
      #: (Measured, Measured) -> String?
      def remainder(ends, confirmation)
        return if confirmation.sizes.max >= ends.sizes.min

        part = Figures.percent(share(confirmation))
        "That is about #{part} of the ends' difference. Bisect before and after it for the rest."
      end

      #: () -> String?
      def inside_merge
        parents = log.commits.fetch(suspects.fetch(0))[2]
        return unless suspects.size == 1 && parents.size > 1

        first, second = parents.map { |parent| Commit.short(parent) }
        "It is a merge. To look inside: " \
          "paceline bisect $(git merge-base #{first} #{second}) #{second}"
      end

      #: (Measured) -> Run::Record::json
      def experiment_hash(experiment)
        comparison = experiment.result.to_h.fetch("comparisons").fetch(0)
        {
          "kind" => experiment.kind, "commit" => id(experiment.after),
          "against" => id(experiment.before), "run" => experiment.result.run.dir,
          **comparison.slice("metric", "change", "low", "high", "outcome", "rounds")
        }
      end
    end
  end
end
