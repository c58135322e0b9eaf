# frozen_string_literal: true

module Paceline
  module Memory
    # Finds the endpoints and the lines that allocate what a leak retains. The actions
    # are walked with each request marked, and then as often again without, so that
    # what is merely held until a later request is gone by the end.
    class Trace
      PASSES = (3..100) #: Range[Integer]
      PLACES = 200

      # @rbs @walker: Walker
      # @rbs @workers: Workers
      # @rbs @notebook: Notebook
      # @rbs @deadline: Float
      # @rbs @walks: Integer
      # @rbs @marked: Integer?
      # @rbs @requests: Hash[Integer, Integer]

      #: (Walker, Workers, Notebook, Float) -> void
      def initialize(walker, workers, notebook, seconds)
        @walker = walker
        @workers = workers
        @notebook = notebook
        @deadline = Clock.now + seconds * 0.6
        @walks = 0
        @requests = Hash.new(0)
        workers.ask("trace")
      end

      #: (Load::Slice) -> Load::Work
      def perform(slice)
        work = @walker.walk(@walker.actions.fetch(@walks % @walker.actions.size), slice) { |endpoint| mark(endpoint) unless @marked }
        passes, extra = (@walks += 1).divmod(@walker.actions.size)
        @marked ||= @walks if extra.zero? && (passes >= PASSES.end || (passes >= PASSES.begin && Clock.now >= @deadline))
        @notebook.note("retained" => places) if done?
        work
      end

      #: () -> bool
      def done? = @walks == 2 * @marked.to_i

      private

      #: (Integer) -> void
      def mark(endpoint)
        @requests[endpoint] += 1
        @workers.ask("mark", endpoint)
      end

      # The figures are for each request to the endpoint.
      #
      #: () -> Array[Hash[String, untyped]]
      def places
        rows = @workers.ask("retained").flat_map { |answer| answer.fetch("places") }
        rows.group_by { |row| row.first(4) }.map do |(endpoint, file, line, type), same|
          objects, bytes = [4, 5].map { |column| same.sum { |row| row.fetch(column) }.fdiv(@requests[endpoint]) }
          {"endpoint" => endpoint, "file" => @workers.source(file), "line" => line, "class" => type,
           "objects_per_request" => objects&.round(2), "bytes_per_request" => bytes&.round}
        end.max_by(PLACES) { |place| place.fetch("bytes_per_request") }
      end
    end
  end
end
