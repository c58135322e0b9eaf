# frozen_string_literal: true

module Paceline
  module Tune
    # The speed and memory of all that was tried: as tables, as a chart and for the JSON.
    class Estimates
      Row = Struct.new(
        :name, #: String
        :metric, #: String
        :change, #: Float
        :peak_mb, #: Float
        :under_load, #: bool
        :fits #: bool
      )

      # What one of the winner's changes does by itself.
      Contribution = Struct.new(
        :name, #: String
        :knobs, #: Hash[String, String]?
        :metric, #: String
        :change, #: Float
        :memory_change #: Float
      )

      # @rbs @result: Result
      # @rbs @trials: TrialResults
      # @rbs @speed: Metric

      #: (Result) -> void
      def initialize(result)
        @result = result
        @trials = result.trials
        @speed = result.goal.memory? ? Metric.fetch("mean_ms") : result.goal.metric
      end

      #: () -> Run::Record::json
      def to_h
        {"contributions" => contributions.map { |one| one.to_h.transform_keys(&:to_s) },
         "tried" => rows.map { |row| row.to_h.transform_keys(&:to_s) }}
      end

      #: () -> Table
      def contributions_table
        cells = contributions.map do |one|
          [one.name, Cell::Change.new(one.change), Cell::Change.new(one.memory_change)]
        end
        Table.new(["each setting (estimates)", @speed.label, "memory"], cells,
          title: "What each setting does")
      end

      #: () -> Table
      def table
        cells = rows.map do |row|
          peak = Cell::Number.new(row.peak_mb, (:estimate unless row.under_load))
          [row.name, Cell::Change.new(row.change), peak, role(row)]
        end
        Table.new(["tried (estimates)", @speed.label, "peak memory (MB)", "outcome"], cells,
          title: "Settings that were tried")
      end

      #: () -> Report::Exhibit
      def exhibit
        limit = @result.goal.memory_mb
        caption = "Estimates from the search, against the present settings."
        caption += " The line is the limit, less headroom." if limit
        chart = {height: 300, layer: [points, (limit_line(limit) if limit)].compact}
        Report::Exhibit.new(title: "Speed against memory", caption: caption, chart: chart)
      end

      private

      # The fastest comes first.
      #
      #: () -> Array[Row]
      def rows
        all = @trials.names.map do |name|
          peak = @trials.peak_mb(name)
          Row.new(name, @speed.name, change(name), peak.round(1).to_f,
            @trials.under_load(name).any?, @result.goal.fits?(peak))
        end
        all.sort_by { |row| @speed.higher_is_better ? -row.change : row.change }
      end

      #: () -> Array[Contribution]
      def contributions
        Candidate.parts(@result.winner.to_s).map do |name|
          knobs = @result.search.changes[name]
          Contribution.new(name, knobs, @speed.name, change(name), change(name, "memory_mb"))
        end
      end

      #: (String, ?String) -> Float
      def change(name, metric = @speed.name) = @trials.change(name, metric).round(6).to_f

      #: (Row) -> String
      def role(row)
        return "over the limit" unless row.fits
        return "misses the --slo" if @result.goal.breaches(@trials.under_load(row.name)).any?
        return "present" if row.name == Candidate::PRESENT

        (row.name == @result.winner) ? "winner" : "tried"
      end

      #: () -> Hash[Symbol, untyped]
      def points
        speed = {field: "change", type: "quantitative", title: "change in #{@speed.label}"}
        memory = {field: "peak_mb", type: "quantitative", title: "peak memory (MB)"}
        kind = {field: "role", type: "nominal", title: nil}
        {
          data: {values: rows.map { |row| {**row.to_h, role: role(row)} }},
          mark: {type: "point", filled: true, size: 110},
          encoding: {
            x: {**memory, scale: {zero: false}}, y: {**speed, axis: {format: "+.1~%"}},
            color: kind, shape: kind, tooltip: [{field: "name"}, {**speed, format: "+.1%"}, memory]
          }
        }
      end

      #: (Float) -> Hash[Symbol, untyped]
      def limit_line(limit)
        {data: {values: [{peak_mb: limit / Goal::HEADROOM}]},
         mark: {type: "rule", strokeDash: [4, 4], color: "gray"},
         encoding: {x: {field: "peak_mb", type: "quantitative"}}}
      end
    end
  end
end
