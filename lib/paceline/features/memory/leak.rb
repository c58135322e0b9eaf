# frozen_string_literal: true

module Paceline
  module Memory
    # A leak: how fast, in which kind of memory, and from where.
    class Leak
      # By part of memory: the word for programs, and the words for people.
      PLACES = {
        "ruby" => ["ruby", "in the Ruby heap"], "native" => ["native", "in C memory, outside the Ruby heap"],
        "mapped" => ["native", "in C memory that is mapped without malloc"],
        "others" => ["other_process", "in a process that serves no requests, such as a job worker"]
      }.freeze #: Hash[String, [String, String]]

      # A line is named if it retains this share of the leak's bytes, and no more than so many are.
      SHARE = 0.05
      LINES = 10

      # @rbs @notebook: Notebook
      # @rbs @endpoints: Array[String]
      # @rbs @trend: Trend

      #: (Notebook, Array[String]) -> void
      def initialize(notebook, endpoints)
        @notebook = notebook
        @endpoints = endpoints
        @trend = notebook.diagnosis.trend(*notebook.diagnosis.gauge)
      end

      #: () -> Array[String]
      def sentences
        low, high = @trend.interval.map { |bytes| Figures.whole(bytes.round) }
        [
          "Leak: memory grows by #{Figures.whole(@trend.slope.round)} bytes a request (#{low} to #{high}), #{place.last}.",
          (source if @notebook["actions"])
        ].compact
      end

      #: () -> Array[Table]
      def tables
        rows = lines.map do |line|
          ["#{line["file"]}:#{line["line"]}", line["endpoint"], line["class"].to_s,
            Cell::Number.new(line["objects_per_request"]),
            Cell::Count.new(line["bytes_per_request"])]
        end
        heading = ["retained from", "endpoint", "class", "objects a request", "bytes a request"]
        rows.empty? ? [] : [Table.new(heading, rows)]
      end

      #: () -> Hash[String, untyped]
      def to_h
        low, high = @trend.interval
        {"bytes_per_request" => @trend.slope.round(1), "low" => low.floor(1), "high" => high.ceil(1),
         "where" => place.first, "endpoint" => endpoint, "lines" => lines}
      end

      private

      #: () -> [String, String]
      def place = PLACES.fetch(@notebook.leaking.fetch(0))

      #: () -> String
      def source
        line = lines.first
        return "Most of the retained objects are allocated at #{line["file"]}:#{line["line"]}, in #{endpoint}." if line

        found = endpoint ? "Most of it comes from #{endpoint}." : "No one endpoint stands out."
        return found unless place.first == "ruby" && @notebook["retained"]

        "#{found} No new objects stay, so look for an old string, array or hash that grows."
      end

      # A full cache keeps new objects as it drops old ones, so only actions that leave memory behind are suspects.
      #
      #: () -> Array[Hash[String, untyped]]
      def lines
        cleared = (@notebook.list("actions") - suspects).flat_map { |action| action.fetch("endpoints") } if suspects.any?
        least = @notebook.diagnosis.trend("ruby").slope * SHARE
        @notebook.list("retained")
          .select { |line| line.fetch("bytes_per_request") >= least && !cleared&.include?(line.fetch("endpoint") / 2 * 2) }
          .first(LINES).map { |line| line.merge("endpoint" => @endpoints.fetch(line.fetch("endpoint"))) }
      end

      # An action to blame leaves at least about as much as the average request does.
      #
      #: () -> Array[Hash[String, untyped]]
      def suspects
        @notebook.list("actions").select { |action| action.fetch("bytes_per_request") >= @trend.slope / 2 }
          .sort_by { |action| -action.fetch("bytes_per_request") }
      end

      # Without lines, the steps of one action cannot be told apart.
      #
      #: () -> String?
      def endpoint
        return lines.fetch(0).fetch("endpoint") if lines.any?

        action = suspects.first or return
        steps = action.fetch("endpoints")
        (steps.size == 1) ? @endpoints.fetch(steps.first) : action.fetch("name")
      end
    end
  end
end
