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
        "y" => {"field" => "change", "type" => "quantitative", "title" => "against the reference", "axis" => {"format" => "+.1%"}}
      }.freeze #: Hash[String, untyped]

      # @rbs @result: Result
      # @rbs @track: Track

      #: (Result, Track) -> void
      def initialize(result, track)
        @result = result
        @track = track
      end

      #: () -> Report::Exhibit
      def exhibit
        each = "A dot is #{(span == 1) ? "one commit" : "the mean of #{span} measured commits"}"
        title = @result.label(@track).sub(/\A[a-z](?=[a-z])/, &:upcase)
        Report::Exhibit.new(title: title, chart: {"height" => 180, "layer" => [bands, dots, line]},
          caption: "#{each}, the line is the level, and bands mark change points.")
      end

      private

      #: () -> Integer
      def span = @track.places.size.fdiv(MOST_DOTS).ceil

      #: (Integer, Integer) -> Float
      def change(from, to) = (Math.exp(@track.levels.mean(from, to)) - 1).round(5).to_f

      #: () -> Hash[String, untyped]
      def dots
        size = @track.places.size
        rows = 0.step(size - 1, span).map do |index|
          place = @track.places.fetch(index)
          id, title = @result.commits.fetch(place)
          {"place" => place, "change" => change(index, [index + span, size].min), "commit" => Commit.short(id), "title" => title}
        end
        tooltip = [{"field" => "commit"}, {"field" => "title"}, {"field" => "change", "type" => "quantitative", "format" => "+.1%"}]
        {"data" => {"values" => rows}, "mark" => "circle", "encoding" => AXES.merge("tooltip" => tooltip)}
      end

      #: () -> Hash[String, untyped]
      def line
        rows = @track.edges.each_cons(2).flat_map do |from, to|
          [from.to_i, to.to_i - 1].map { |index| {"place" => @track.places.fetch(index), "change" => change(from.to_i, to.to_i)} }
        end
        {"data" => {"values" => rows}, "mark" => {"type" => "line"}, "encoding" => AXES}
      end

      #: () -> Hash[String, untyped]
      def bands
        rows = @track.changes.map do |found|
          size = Figures.change(Math.exp(found.log_ratio) - 1)
          {"place" => found.after, "upto" => found.upto, "what" => "#{found.kind} of #{size}"}
        end
        {"data" => {"values" => rows}, "mark" => {"type" => "rect", "color" => "orange", "opacity" => 0.25},
         "encoding" => {"x" => AXES.fetch("x"), "x2" => {"field" => "upto"}, "tooltip" => {"field" => "what"}}}
      end
    end
  end
end
