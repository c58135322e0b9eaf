# frozen_string_literal: true

module Paceline
  module Load
    # The connections to one server, spread evenly over its workers. A kept connection stays
    # with the worker that accepted it, so otherwise one worker could get all the requests
    # while the others stay cold.
    class ConnectionPool
      # @rbs @target: Wire::Target
      # @rbs @workers: Integer
      # @rbs @steer: ^(Integer) { () -> void } -> void
      # @rbs @connections: Array[Connection]
      # @rbs @turn: Integer

      # `steer` runs its own block while only the given worker accepts connections.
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
        @turn += 1
        to(@turn % @workers)
      end

      # An open connection to that worker.
      #
      #: (Integer) -> Connection
      def to(worker)
        connection = connection_at(worker)
        connect(worker, [connection]) unless connection.open?
        connection
      end

      # Closes all connections, and opens that many new ones.
      #
      #: (Integer) -> Array[Connection]
      def open(count)
        close
        @turn += 1
        by_worker = (0...count).group_by { |index| (index + @turn) % @workers }
        by_worker.each do |worker, indexes|
          connect(worker, indexes.map { |index| connection_at(index) })
        end
        @connections.dup
      end

      # Adds a connection, which opens with its first request.
      #
      #: () -> Connection
      def add = connection_at(@connections.size)

      #: () -> Integer
      def retries = @connections.sum(&:retries)

      #: () -> void
      def close
        @connections.each(&:close).clear
      end

      private

      #: (Integer) -> Connection
      def connection_at(index)
        @connections << Connection.new(@target) until @connections.size > index
        @connections.fetch(index)
      end

      # A connection that fails here fails again with its request, which reports the error.
      #
      #: (Integer, Array[Connection]) -> void
      def connect(worker, connections)
        @steer.call(worker) { connections.each(&:open) }
      rescue SystemCallError
        connections.each(&:close)
      end
    end
  end
end
