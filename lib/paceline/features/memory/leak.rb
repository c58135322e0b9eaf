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
          (source if @notebook.actions)
        ].compact
      end

      #: () -> Array[Table]
      def tables
        rows = lines.map do |line|
          [line.place, endpoint_of(line), line.class_name,
            Cell::Number.new(line.objects_per_request), Cell::Count.new(line.bytes_per_request)]
        end
        heading = ["retained from", "endpoint", "class", "objects a request", "bytes a request"]
        rows.empty? ? [] : [Table.new(heading, rows)]
      end

      #: () -> Hash[String, untyped]
      def to_h
        low, high = @trend.interval
        shown = lines.map { |line| line.to_h.merge("endpoint" => endpoint_of(line)) }
        {"bytes_per_request" => @trend.slope.round(1), "low" => low.floor(1), "high" => high.ceil(1),
         "where" => place.first, "endpoint" => endpoint, "lines" => shown}
      end

      private

      #: () -> [String, String]
      def place = PLACES.fetch(@notebook.leaking.fetch(0))

      #: () -> String
      def source
        line = lines.first
        return "Most of the retained objects are allocated at #{line.place}, in #{endpoint}." if line

        found = endpoint ? "Most of it comes from #{endpoint}." : "No one endpoint stands out."
        return found unless place.first == "ruby" && @notebook.retained

        "#{found} No new objects stay, so look for an old string, array or hash that grows."
      end

      # A full cache keeps new objects as it drops old ones. So if some actions leave memory
      # behind, the lines of the other actions are left out.
      #
      #: () -> Array[Notebook::Retained]
      def lines
        innocent = actions.reject { suspect?(_1) }.flat_map(&:endpoints) if suspects.any?
        least = @notebook.diagnosis.trend("ruby").slope * SHARE
        large = (@notebook.retained || []).select { |line| line.bytes_per_request >= least }
        large.reject { |line| innocent&.include?(line.endpoint / 2 * 2) }.first(LINES)
      end

      #: (Notebook::Retained) -> String
      def endpoint_of(line) = @endpoints.fetch(line.endpoint)

      #: () -> Array[Notebook::Action]
      def actions = @notebook.actions || []

      # An action to blame leaves at least about as much as the average request does.
      #
      #: (Notebook::Action) -> bool
      def suspect?(action) = action.bytes_per_request >= @trend.slope / 2

      #: () -> Array[Notebook::Action]
      def suspects = actions.select { suspect?(_1) }.sort_by { |action| -action.bytes_per_request }

      # Without lines, the steps of one action cannot be told apart.
      #
      #: () -> String?
      def endpoint
        return endpoint_of(lines.fetch(0)) if lines.any?

        action = suspects.first or return
        steps = action.endpoints
        (steps.size == 1) ? @endpoints.fetch(steps.fetch(0)) : action.name
      end
    end
  end
end
