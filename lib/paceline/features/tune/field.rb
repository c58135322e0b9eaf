# frozen_string_literal: true

module Paceline
  module Tune
    # All that was tried, by speed and memory: as rows, as a table and as a chart.
    class Field
      # @rbs @result: Result
      # @rbs @trials: Trials
      # @rbs @speed: Metric

      #: (Result) -> void
      def initialize(result)
        @result = result
        @trials = result.trials
        @speed = result.goal.memory? ? Metric.fetch("mean_ms") : result.goal.metric
      end

      # The fastest first.
      #
      #: () -> Array[Hash[String, untyped]]
      def tried
        rows = @trials.names.map do |name|
          peak = @trials.peak_mb(name)
          {"name" => name, "metric" => @speed.name, "change" => @trials.change(name, @speed.name).round(6), "peak_mb" => peak.round(1),
           "under_load" => @trials.loaded(name).any?, "fits" => @result.goal.fits?(peak)}
        end #: Array[Hash[String, untyped]]
        rows.sort_by { |row| @speed.higher_is_better ? -row["change"] : row["change"] }
      end

      # What each of the winner's changes does by itself.
      #
      #: () -> Array[Hash[String, untyped]]
      def contributions
        Candidate.parts(@result.winner.to_s).map do |name|
          {"name" => name, "knobs" => @result.search.changes[name], "metric" => @speed.name,
           "change" => @trials.change(name, @speed.name).round(6), "memory_change" => @trials.change(name, "memory_mb").round(6)}
        end
      end

      #: () -> Table
      def contributions_table
        rows = contributions.map do |row|
          [row["name"], Cell::Change.new(row["change"]), Cell::Change.new(row["memory_change"])]
        end
        Table.new(["each setting (estimates)", @speed.label, "memory"], rows)
      end

      #: () -> Table
      def table
        rows = tried.map do |row|
          peak = Cell::Number.new(row["peak_mb"], (:estimate unless row["under_load"]))
          [row["name"], Cell::Change.new(row["change"]), peak, role(row)]
        end
        Table.new(["tried (estimates)", @speed.label, "peak memory (MB)", "outcome"], rows)
      end

      #: () -> Report::Exhibit
      def exhibit
        caption = "Estimates from the search, against the present settings.#{" The line is the limit, less headroom." if limit_line.any?}"
        Report::Exhibit.new(title: "Speed against memory", caption: caption, chart: {"height" => 300, "layer" => [points, *limit_line]})
      end

      private

      #: (Hash[String, untyped]) -> String
      def role(row)
        return "over the limit" unless row["fits"]
        return "misses the --slo" if @result.goal.breaches(@trials.loaded(row["name"])).any?
        return "present" if row["name"] == Candidate::PRESENT

        (row["name"] == @result.winner) ? "winner" : "tried"
      end

      #: () -> Hash[String, untyped]
      def points
        speed = {"field" => "change", "type" => "quantitative", "title" => "change in #{@speed.label}"}
        memory = {"field" => "peak_mb", "type" => "quantitative", "title" => "peak memory (MB)"}
        kind = {"field" => "role", "type" => "nominal", "title" => nil}
        {
          "data" => {"values" => tried.map { |row| row.merge("role" => role(row)) }}, "mark" => {"type" => "point", "filled" => true, "size" => 110},
          "encoding" => {"x" => memory.merge("scale" => {"zero" => false}), "y" => speed.merge("axis" => {"format" => "+.1~%"}),
                         "color" => kind, "shape" => kind, "tooltip" => [{"field" => "name"}, speed.merge("format" => "+.1%"), memory]}
        }
      end

      #: () -> Array[Hash[String, untyped]]
      def limit_line
        limit = @result.goal.memory_mb or return []
        [{"data" => {"values" => [{"peak_mb" => limit / Goal::HEADROOM}]}, "mark" => {"type" => "rule", "strokeDash" => [4, 4], "color" => "gray"},
          "encoding" => {"x" => {"field" => "peak_mb", "type" => "quantitative"}}}]
      end
    end
  end
end
