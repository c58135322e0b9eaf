# frozen_string_literal: true

module Paceline
  module Memory
    # One process, or all together, over a watch of any length in bounded memory.
    class WatchTrack
      # The most points that a chart gets.
      POINTS = 400

      attr_reader :first #: WatchRow
      attr_reader :last #: WatchRow
      attr_reader :most_mb #: Float

      # Evenly thinned rows.
      attr_reader :points #: Array[WatchRow]

      attr_reader :count #: Integer

      # @rbs @cpu: Float
      # @rbs @stride: Integer

      #: () -> void
      def initialize
        @points = []
        @count = 0
        @most_mb = @cpu = 0.0
        @stride = 1
      end

      #: (WatchRow) -> void
      def add(row)
        @first = row if count.zero?
        @cpu += row.cpu_percent.to_f * (row.seconds - last.seconds) if count.positive?
        @last = row
        @most_mb = [most_mb, row.size_mb].max
        points << row if (count % @stride).zero?
        @count += 1
        thin if points.size > POINTS
      end

      # The sizes are those of the last look, and the CPU is the mean.
      #
      #: () -> WatchRow
      def summary
        seconds = last.seconds - first.seconds
        mean = (@cpu / seconds).round(1) if seconds.positive?
        WatchRow.new(last.to_h.merge("cpu_percent" => mean))
      end

      #: () -> Run::Record::json
      def to_h
        summary.to_h.except("seconds").merge(
          "first_mb" => first.size_mb, "most_mb" => most_mb,
          "from_s" => first.seconds, "to_s" => last.seconds, "samples" => count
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
