# frozen_string_literal: true

module Paceline
  module History
    # The change points of a history. A change that shows in several tracks is listed once.
    class Result < Report::Result
      # The run's copy of the lined-up store.
      FILE = "history.json"
      LISTS = %w[tracks commits skipped warnings].freeze #: Array[String]
      MOST_SENTENCES = 5

      # @rbs @data: Hash[String, untyped]?
      # @rbs @tracks: Array[Track]?
      # @rbs @commits: Hash[Integer, [String, String]]?
      # @rbs @points: Array[Array[Change]]?

      # The deciding metric comes first. All share the error rate.
      #
      #: () -> Array[Track]
      def tracks
        @tracks ||= data.fetch("tracks").reject { |stored| stored.fetch("places").empty? }.then do |all|
          alpha = (1.0 - run.settings.confidence) / [all.size, 1].max #: Float
          all.map { |stored| Track.new(stored, margin: run.settings.margin, alpha: alpha) }
        end
      end

      # Each measured commit's id and title, by its place in the branch.
      #
      #: () -> Hash[Integer, [String, String]]
      def commits = (@commits ||= data.fetch("commits").to_h { |place, id, title| [place, [id, title]] })

      # Each change point with its changes, the one of the first track leading.
      #
      #: () -> Array[Array[Change]]
      def points
        @points ||= tracks.flat_map(&:changes).each_with_object([]) do |change, groups| # steep:ignore UnannotatedEmptyCollection
          same = groups.find { |group| alike?(group.fetch(0), change) }
          same ? same << change : groups << [change]
        end.sort_by { |group| group.fetch(0).upto }
      end

      #: (Track) -> String
      def label(track) = track.label(data.fetch("unit"))

      #: () -> Array[String]
      def sentences
        return ["Nothing is recorded for these commits."] if commits.empty?

        found = points.empty? ? "no change point" : Figures.count(points.size, "change point")
        ["The history of #{data["subject"]} shows #{found} in #{Figures.count(commits.size, "commit")}.",
          *points.last(MOST_SENTENCES).map { |group| sentence(group.fetch(0)) }, blur].compact
      end

      #: () -> Array[Table]
      def tables = [changes_table, standings].reject(&:empty?)

      #: () -> Array[Report::Exhibit]
      def exhibits = tracks.map { |track| Chart.new(self, track).exhibit }

      #: () -> Array[String]
      def observed = []

      #: () -> String
      def extent = "#{Figures.count(commits.size, "commit")} against the reference #{Commit.short(data["reference"].to_s)}"

      #: () -> Array[[String, String]]
      def warnings
        own = Unmeasurable.warnings(data.fetch("skipped").map { |id, _, reason| [id, reason] })
        data.fetch("warnings") + own + Report::Warnings.new(self).to_a(%w[stopped_early])
      end

      #: () -> Hash[String, untyped]
      def to_h
        listed = points.map do |group|
          lead, *others = group.map { |change| change_hash(change) }
          lead.to_h.merge("also" => others)
        end
        skipped = data.fetch("skipped").map { |id, _, reason| {"commit" => id, "reason" => reason} }
        {"format" => FORMAT, "run" => run.dir, "answer" => sentences, "reference" => data["reference"],
         "commits" => commits.size, "change_points" => listed, "skipped" => skipped,
         "warnings" => warnings.map { |code, message| {"code" => code, "message" => message} }}
      end

      private

      # A run that was cut off before its end has no copy.
      #
      #: () -> Hash[String, untyped]
      def data
        path = File.join(run.dir, FILE)
        none = [] #: Array[untyped]
        @data ||= File.exist?(path) ? Run::Record.read_json(path) : LISTS.to_h { |key| [key, none] }
      end

      # A noisier track may see a creep as a step, or place a step a commit off.
      #
      #: (Change, Change) -> bool
      def alike?(lead, other)
        return false if lead.track == other.track || lead.after >= other.upto || other.after >= lead.upto

        lead.kind == :step || other.kind == :creep || other.log_ratio.abs <= lead.log_ratio.abs
      end

      # A noisy history must not pass for a still one.
      #
      #: () -> String?
      def blur
        track = tracks.fetch(0)
        doubt = Math.exp(track.levels.reach * track.noise) - 1
        return if doubt <= run.settings.margin

        "One commit's #{label(track)} is known only to about #{Figures.percent(doubt)}, so changes can hide in the noise. " \
          "Record with more --rounds or a longer --round-time."
      end

      #: (Change) -> String
      def sentence(change)
        size = Figures.percent(Math.exp(change.log_ratio) - 1)
        way = change.log_ratio.positive? ? "up" : "down"
        return "The #{label(change.track)} crept #{way} by #{size} over #{range(change)}." if change.kind == :creep

        id, title = commits.fetch(change.upto)
        where = (change.upto - change.after == 1) ? "at #{Commit.short(id)} (#{title})" : "within #{range(change)}"
        "The #{label(change.track)} stepped #{way} by #{size} #{where}."
      end

      #: (Change) -> String
      def range(change) = [change.after, change.upto].map { |place| Commit.short(commits.fetch(place).first) }.join("..")

      # The change and its interval.
      #
      #: (Track, Float, Float) -> Table::row
      def change_cells(track, log_ratio, error)
        radius = track.levels.reach * error
        low = Math.exp(log_ratio - radius) - 1
        high = Math.exp(log_ratio + radius) - 1
        [Cell::Change.new(Math.exp(log_ratio) - 1), Cell::Interval.new(low, high)]
      end

      #: (Change) -> Symbol
      def outcome_of(change)
        (change.log_ratio.positive? == change.track.metric.higher_is_better) ? :better : :worse
      end

      #: () -> Table
      def changes_table
        rows = points.flatten.map do |change|
          size = change_cells(change.track, change.log_ratio, change.error)
          outcome = Cell::Outcome.new(outcome_of(change))
          [label(change.track), range(change), change.kind.to_s, *size, outcome]
        end
        Table.new(["change in", "commits", "kind", "size", "interval", "outcome"], rows)
      end

      #: () -> Table
      def standings
        rows = tracks.map do |track|
          level, error = track.latest
          reference = track.reference_value
          values = [reference, reference && reference * Math.exp(level)]
          unit = track.metric.unit
          name = unit.empty? ? label(track) : "#{label(track)} (#{unit})"
          [name, *values.map { Cell::Number.new(_1) }, *change_cells(track, level, error)]
        end
        heading = ["metric", "reference", "last commit", "change", "interval"]
        Table.new(heading, rows, title: "Metrics of last commit")
      end

      #: (Change) -> Hash[String, untyped]
      def change_hash(change)
        id = ->(place) { place && commits.fetch(place).first } #: ^(Integer?) -> String?
        radius = change.track.levels.reach * change.error
        low, size, high = [-1, 0, 1].map { |side| (Math.exp(change.log_ratio + side * radius) - 1).round(6) }
        {"kind" => change.kind.to_s, "metric" => change.track.metric.name, "endpoint" => change.track.endpoint,
         "from" => id.call(change.after), "to" => id.call(change.upto), "commit" => id.call(change.likeliest),
         "change" => size, "low" => low, "high" => high, "outcome" => outcome_of(change).to_s}
      end
    end
  end
end
