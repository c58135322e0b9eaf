# frozen_string_literal: true

module Paceline
  module Memory
    # One process, or all together, over a watch of any length in bounded memory.
    class WatchTrack
      # The most points that a chart gets.
      POINTS = 400

      attr_reader :last #: Hash[String, untyped]

      # Evenly thinned rows.
      attr_reader :points #: Array[Hash[String, untyped]]

      attr_reader :count #: Integer

      # @rbs @first: Hash[String, untyped]
      # @rbs @most: Float
      # @rbs @cpu: Float
      # @rbs @stride: Integer

      # The PSS, or the RSS where that is all there is.
      #
      #: (Hash[String, untyped]) -> Float
      def self.size(row) = (row["pss_mb"] || row["rss_mb"]).to_f

      #: () -> void
      def initialize
        @points = []
        @count = 0
        @most = @cpu = 0.0
        @stride = 1
      end

      #: (Hash[String, untyped]) -> void
      def add(row)
        @first = row if count.zero?
        @cpu += row["cpu_percent"].to_f * (row.fetch("seconds") - last.fetch("seconds")) if count.positive?
        @last = row
        @most = [@most, WatchTrack.size(row)].max
        points << row if (count % @stride).zero?
        @count += 1
        thin if points.size > POINTS
      end

      # The sizes are those of the last look, and the CPU is the mean.
      #
      #: () -> Hash[String, untyped]
      def to_h
        seconds = last.fetch("seconds") - @first.fetch("seconds")
        last.except("seconds").merge(
          "cpu_percent" => ((@cpu / seconds).round(1) if seconds.positive?), "first_mb" => WatchTrack.size(@first), "most_mb" => @most,
          "from_s" => @first.fetch("seconds"), "to_s" => last.fetch("seconds"), "samples" => count
        )
      end

      private

      #: () -> void
      def thin
        @points = points.each_slice(2).map { |pair| pair.fetch(0) }
        @stride *= 2
      end
    end
  end
end
