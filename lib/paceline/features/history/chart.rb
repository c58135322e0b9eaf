# frozen_string_literal: true

module Paceline
  module History
    # One track on the dashboard: the commits, the levels through them, and the change points.
    class Chart
      # Beyond this many commits, a dot is the mean of several.
      MOST_DOTS = 400

      AXES = {
        "x" => {"field" => "place", "type" => "quantitative", "title" => "commit",
                "scale" => {"zero" => false, "nice" => false}, "axis" => {"tickMinStep" => 1}},
        "y" => {"field" => "change", "type" => "quantitative", "title" => "against the reference",
                "axis" => {"format" => "+.1%"}}
      }.freeze #: Run::Record::json

      TOOLTIP = [
        {"field" => "commit"}, {"field" => "title"},
        {"field" => "change", "type" => "quantitative", "format" => "+.1%"}
      ].freeze #: Array[Run::Record::json]

      # @rbs @result: Result
      # @rbs @track: Track

      #: (Result, Track) -> void
      def initialize(result, track)
        @result = result
        @track = track
      end

      #: () -> Report::Exhibit
      def exhibit
        dot = (span == 1) ? "one commit" : "the mean of #{span} measured commits"
        title = @result.label(@track).sub(/\A[a-z](?=[a-z])/, &:upcase)
        Report::Exhibit.new(title: title, chart: {"height" => 180, "layer" => [bands, dots, line]},
          caption: "A dot is #{dot}, the line is the level, and bands mark change points.")
      end

      private

      #: () -> Integer
      def span = @track.places.size.fdiv(MOST_DOTS).ceil

      #: (Integer, Integer) -> Float
      def change(from, to) = (Math.exp(@track.levels.mean(from, to)) - 1).round(5).to_f

      #: () -> Run::Record::json
      def dots
        size = @track.places.size
        rows = 0.step(size - 1, span).map do |index|
          place = @track.places.fetch(index)
          id, title = @result.commits.fetch(place)
          mean = change(index, [index + span, size].min)
          {"place" => place, "change" => mean, "commit" => Commit.short(id), "title" => title}
        end
        layer(rows, "circle", AXES.merge("tooltip" => TOOLTIP))
      end

      #: () -> Run::Record::json
      def line
        rows = @track.edges.each_cons(2).flat_map do |from, to|
          level = change(from.to_i, to.to_i)
          places = @track.places.values_at(from.to_i, to.to_i - 1)
          places.map { |place| {"place" => place, "change" => level} }
        end
        layer(rows, {"type" => "line"}, AXES)
      end

      #: () -> Run::Record::json
      def bands
        rows = @track.changes.map do |found|
          what = "#{found.kind} of #{Figures.change(found.fraction)}"
          {"place" => found.after, "upto" => found.upto, "what" => what}
        end
        fields = {"x2" => {"field" => "upto"}, "tooltip" => {"field" => "what"}}
        mark = {"type" => "rect", "color" => "orange", "opacity" => 0.25}
        layer(rows, mark, AXES.slice("x").merge(fields))
      end

      #: (Array[Run::Record::json], String | Run::Record::json, Run::Record::json)
      #    -> Run::Record::json
      def layer(rows, mark, encoding)
        {"data" => {"values" => rows}, "mark" => mark, "encoding" => encoding}
      end
    end
  end
end
