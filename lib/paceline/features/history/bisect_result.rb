# frozen_string_literal: true

module Paceline
  module History
    # What a bisection found, from its log and the runs of its experiments.
    class BisectResult < Report::Result
      Trial = Struct.new(
        :kind, #: String
        :before, #: Integer
        :after, #: Integer
        :result, #: Report::Result
        :primary #: Report::Comparison
      )

      # @rbs @trials: Array[Trial]?

      #: () -> Array[Trial]
      def trials
        @trials ||= log.experiments.map do |stored|
          own = Report::Result.new(Run::Folder.new(File.join(run.dir, stored.run)))
          Trial.new(stored.kind, stored.before, stored.after, own, own.comparisons.primary.fetch(0))
        end
      end

      #: () -> Array[Integer]
      def suspects = log.suspects

      #: () -> Array[String]
      def sentences
        ends = trials.first or return ["The ends were not compared, so there is no culprit."]
        return [ends.result.sentences.fetch(0), no_difference(ends)] unless ends.result.outcome(ends.primary) == :worse
        return [ends.result.sentences.fetch(0), unconfirmed] if suspects.empty?

        [verdict, trials.fetch(-1).result.sentences.fetch(0), rest, inside_merge].compact
      end

      #: () -> Array[Table]
      def tables
        rows = trials.map do |trial|
          verdict = trial.primary.verdict
          outcome = Cell::Outcome.new(trial.result.outcome(trial.primary))
          [
            "#{trial.kind}: #{short(trial.after)}", short(trial.before),
            Cell::Count.new(verdict.rounds), Cell::Change.new(verdict.change),
            Cell.interval(verdict) || Cell::NONE, (trial.kind == "step") ? side(trial) : outcome
          ]
        end
        rows.empty? ? [] : [Table.new(%w[experiment against rounds change interval outcome], rows)]
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        rows = trials.select { |trial| trial.before.zero? }.map do |trial|
          {"place" => trial.after, "change" => trial.primary.verdict.change.round(5), "commit" => titled(trial.after)}
        end
        axes = {"x" => {"field" => "place", "type" => "quantitative", "title" => "commits after the good end"},
                "y" => {"field" => "change", "type" => "quantitative", "axis" => {"format" => "+.1%"}},
                "tooltip" => {"field" => "commit"}}
        chart = {"data" => {"values" => rows}, "mark" => {"type" => "circle", "size" => 70}, "encoding" => axes}
        rows.empty? ? [] : [Report::Exhibit.new(title: "Each measured commit against the good end", chart: chart)]
      end

      #: () -> Array[String]
      def observed = []

      #: () -> String
      def extent
        counts = {"commit" => log.commits.size - 1, "experiment" => trials.size, "round" => all_rounds}
        "#{counts.map { |noun, count| Figures.count(count, noun) }.join(", ")}, seed #{run.settings.seed}"
      end

      # Those of the experiment that the answer rests on are the answer's too.
      #
      #: () -> Array[[String, String]]
      def warnings
        own = Unmeasurable.warnings(log.skipped.map { |one| [id(one.place), one.message] })
        decisive = suspects.empty? ? trials.first : trials.last
        own + Report::Warnings.new(self).to_a(%w[stopped_early]) + decisive&.result&.warnings.to_a
      end

      #: () -> Hash[String, untyped]
      def to_h
        {"format" => FORMAT, "run" => run.dir, "rounds" => all_rounds, "answer" => sentences, "good" => id(0), "bad" => id(-1),
         "culprit" => (id(suspects.fetch(0)) if suspects.size == 1), "suspects" => suspects.map { |place| id(place) },
         "experiments" => trials.map { |trial| trial_hash(trial) },
         "skipped" => log.skipped.map { |one| {"commit" => id(one.place), "reason" => one.message} },
         "warnings" => warnings.map { |code, message| {"code" => code, "message" => message} }}
      end

      private

      #: () -> BisectLog
      def log = BisectLog.new(run.head.raw("bisect"))

      #: () -> Integer
      def all_rounds = trials.sum { |trial| trial.result.rounds }

      #: (Integer) -> String
      def id(place) = log.commits.fetch(place)[0]

      #: (Integer) -> String
      def short(place) = Commit.short(id(place))

      #: (Integer) -> String
      def titled(place) = "#{short(place)} (#{log.commits.fetch(place)[1]})"

      #: (Trial) -> Float
      def share(trial) = Math.log(1 + trial.primary.verdict.change) / Math.log(1 + trials.fetch(0).primary.verdict.change)

      #: (Trial) -> String
      def side(trial) = (share(trial) > 0.5) ? "like bad" : "like good"

      #: () -> String
      def verdict
        return "The culprit is #{titled(suspects.fetch(0))}." if suspects.size == 1

        "The culprit is one of the #{suspects.size} commits in #{short(suspects.fetch(0) - 1)}..#{short(suspects.fetch(-1))}; " \
          "all but the last cannot be measured."
      end

      #: (Trial) -> String
      def no_difference(ends)
        remedy = {better: "The good end comes first.", same: "Lower --margin, or name another --metric."}
          .fetch(ends.result.outcome(ends.primary), "Raise --budget or --rounds.")
        "The bad end is not shown to be worse, so there is no culprit to look for. #{remedy}"
      end

      #: () -> String
      def unconfirmed
        return "The search did not finish, so there is no culprit." unless run.ending.done?

        "No single commit was confirmed against its parent. The change may have crept in: see `paceline history record`."
      end

      # A culprit whose interval stops short of the ends' had company.
      #
      #: () -> String?
      def rest
        ends, own = [0, -1].map do |index|
          found = trials.fetch(index).primary.verdict
          [found.low.to_f.abs, found.high.to_f.abs]
        end
        return if own.to_a.max.to_f >= ends.to_a.min.to_f

        part = Figures.percent(share(trials.fetch(-1)))
        "That is about #{part} of the ends' difference. Bisect before and after it for the rest."
      end

      #: () -> String?
      def inside_merge
        parents = log.commits.fetch(suspects.fetch(0))[2]
        return unless suspects.size == 1 && parents.size > 1

        first, second = parents.map { |parent| Commit.short(parent) }
        "It is a merge. To look inside: paceline bisect $(git merge-base #{first} #{second}) #{second}"
      end

      #: (Trial) -> Hash[String, untyped]
      def trial_hash(trial)
        found = trial.result.to_h.fetch("comparisons").fetch(0).slice("metric", "change", "low", "high", "outcome", "rounds")
        {"kind" => trial.kind, "commit" => id(trial.after), "against" => id(trial.before), "run" => trial.result.run.dir}.merge(found)
      end
    end
  end
end
