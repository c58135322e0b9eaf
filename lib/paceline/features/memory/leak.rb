# frozen_string_literal: true

module Paceline
  module Memory
    # A leak: how fast, in which kind of memory, and from where.
    class Leak
      # For each part of memory: its name in the JSON, and in a sentence.
      PLACES = {
        ruby: ["ruby", "in the Ruby heap"],
        native: ["native", "in C memory, outside the Ruby heap"],
        mapped: ["native", "in C memory that is mapped without malloc"],
        others: ["other_process", "in a process that serves no requests, such as a job worker"]
      }.freeze #: Hash[Symbol, [String, String]]

      # A line is listed if it retains this share of the leak, up to that many lines.
      SHARE = 0.05
      LINES = 10

      # @rbs @log: SoakLog
      # @rbs @endpoints: Array[String]
      # @rbs @trend: Trend

      #: (SoakLog, Array[String]) -> void
      def initialize(log, endpoints)
        @log = log
        @endpoints = endpoints
        @trend = log.diagnosis.trend(*log.diagnosis.leak_measure)
      end

      #: () -> Array[String]
      def sentences
        slope, low, high = [@trend.slope, *@trend.interval].map { Figures.whole(_1.round) }
        rate = "Leak: memory grows by #{slope} bytes a request (#{low} to #{high}), #{place.last}."
        [rate, (source if @log.actions)].compact
      end

      #: () -> Array[Table]
      def tables
        rows = lines.map do |line|
          [line.place, endpoint_of(line), line.class_name,
            Cell::Number.new(line.objects_per_request), Cell::Count.new(line.bytes_per_request)]
        end
        heading = ["retained from", "endpoint", "class", "objects a request", "bytes a request"]
        rows.empty? ? [] : [Table.new(heading, rows, title: "Retained objects")]
      end

      #: () -> Run::Record::json
      def to_h
        low, high = @trend.interval
        shown = lines.map { |line| line.to_h.merge("endpoint" => endpoint_of(line)) }
        {"bytes_per_request" => @trend.slope.round(1), "low" => low.floor(1),
         "high" => high.ceil(1), "where" => place.first, "endpoint" => endpoint, "lines" => shown}
      end

      private

      #: () -> [String, String]
      def place = PLACES.fetch(@log.leaking.fetch(0))

      #: () -> String
      def source
        line = lines.first
        if line
          return "Most of the retained objects are allocated at #{line.place}, in #{endpoint}."
        end

        found = endpoint ? "Most of it comes from #{endpoint}." : "No one endpoint stands out."
        return found unless place.first == "ruby" && @log.retained

        "#{found} No new objects stay, so look for an old string, array or hash that grows."
      end

      # A full cache keeps new objects as it drops old ones. So if some actions leave memory
      # behind, the lines of the other actions are left out.
      #
      #: () -> Array[SoakLog::Retained]
      def lines
        innocent = actions.reject { suspect?(_1) }.flat_map(&:endpoints) if suspects.any?
        least = @log.diagnosis.trend(:ruby).slope * SHARE
        large = (@log.retained || []).select { |line| line.bytes_per_request >= least }
        large.reject { |line| innocent&.include?(step_of(line.endpoint)) }.first(LINES)
      end

      # The endpoints of a step's redirects and frames come right after its own.
      #
      #: (Integer) -> Integer
      def step_of(endpoint)
        names = @endpoints.first(endpoint + 1)
        names.rindex { |name| !name.match?(Plan::EndpointNames::FOLLOW_UP) } || endpoint
      end

      #: (SoakLog::Retained) -> String
      def endpoint_of(line) = @endpoints.fetch(line.endpoint)

      #: () -> Array[SoakLog::Action]
      def actions = @log.actions || []

      # An action to blame leaves at least about as much as the average request does.
      #
      #: (SoakLog::Action) -> bool
      def suspect?(action) = action.bytes_per_request >= @trend.slope / 2

      #: () -> Array[SoakLog::Action]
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
