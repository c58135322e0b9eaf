# frozen_string_literal: true

module Paceline
  module Load
    # The connections to one server, spread evenly over its workers. A kept
    # connection stays with the worker that accepted it, so without this one worker
    # could get all the work and the others would stay cold.
    class Lines
      # @rbs @target: Wire::Target
      # @rbs @workers: Integer
      # @rbs @steer: ^(Integer) { () -> void } -> void
      # @rbs @connections: Array[Connection]
      # @rbs @turn: Integer

      # The block runs its own block while only the given worker accepts connections.
      #
      #: (Wire::Target, Integer) { (Integer) { () -> void } -> void } -> void
      def initialize(target, workers, &steer)
        @target = target
        @workers = workers
        @steer = steer
        @connections = []
        @turn = 0
      end

      # An open connection to the next worker in turn.
      #
      #: () -> Connection
      def next
        index = (@turn += 1) % @workers
        connection(index).tap { |line| connect(index, [line]) unless line.open? }
      end

      # That many fresh connections.
      #
      #: (Integer) -> Array[Connection]
      def open(count)
        close
        @turn += 1
        lines = Array.new(count) { |index| connection(index) }
        shares = (0...count).group_by { |index| (index + @turn) % @workers }
        shares.each { |worker, indexes| connect(worker, indexes.map { |index| lines.fetch(index) }) }
        lines
      end

      # One more connection, which opens with its first request.
      #
      #: () -> Connection
      def spare = connection(@connections.size)

      #: () -> Integer
      def retries = @connections.sum(&:retries)

      #: () -> void
      def close
        @connections.each(&:close).clear
      end

      private

      #: (Integer) -> Connection
      def connection(index)
        @connections << Connection.new(@target) until @connections.size > index
        @connections.fetch(index)
      end

      # A connection that fails here fails again with its request, which reports it.
      #
      #: (Integer, Array[Connection]) -> void
      def connect(worker, lines)
        @steer.call(worker) { lines.each(&:open) }
      rescue SystemCallError
        lines.each(&:close)
      end
    end
  end
end
