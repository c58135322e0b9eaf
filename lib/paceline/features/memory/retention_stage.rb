# frozen_string_literal: true

module Paceline
  module Memory
    # Finds the endpoints and lines that allocate what a leak retains. The actions run with each
    # request marked, and then as often without, to free what only waits for a later request.
    class RetentionStage
      PASSES = (3..100) #: Range[Integer]
      PLACES = 200

      # @rbs @runner: ActionRunner
      # @rbs @workers: Workers
      # @rbs @log: SoakLog
      # @rbs @deadline: Float
      # @rbs @walks: Integer
      # @rbs @marked: Integer?
      # @rbs @requests: Hash[Integer, Integer]

      #: (ActionRunner, Workers, SoakLog, Float) -> void
      def initialize(runner, workers, log, seconds)
        @runner = runner
        @workers = workers
        @log = log
        @deadline = Clock.now + seconds * 0.6
        @walks = 0
        @requests = Hash.new(0)
        workers.ask("trace")
      end

      #: (Load::Slice) -> Load::Work
      def perform(slice)
        action = @runner.actions.fetch(@walks % @runner.actions.size)
        work = @runner.walk(action, slice) { |endpoint| mark(endpoint) unless @marked }
        @walks += 1
        @marked ||= @walks if marked_enough?
        @log.note("retained" => places) if done?
        work
      end

      #: () -> bool
      def done? = @walks == 2 * @marked.to_i

      private

      #: () -> bool
      def marked_enough?
        passes, extra = @walks.divmod(@runner.actions.size)
        extra.zero? && (passes >= PASSES.end || (passes >= PASSES.begin && Clock.now >= @deadline))
      end

      #: (Integer) -> void
      def mark(endpoint)
        @requests[endpoint] += 1
        @workers.ask("mark", endpoint)
      end

      # The figures are for each request to the endpoint.
      #
      #: () -> Array[Run::Record::json]
      def places
        rows = @workers.ask("retained").flat_map { |answer| answer.fetch("places") }
        all = rows.group_by { |row| row.first(4) }.map do |(endpoint, file, line, type), same|
          objects = same.sum { |row| row.fetch(4) }.fdiv(@requests[endpoint])
          bytes = same.sum { |row| row.fetch(5) }.fdiv(@requests[endpoint])
          {"endpoint" => endpoint, "file" => @workers.source(file), "line" => line, "class" => type,
           "objects_per_request" => objects.round(2), "bytes_per_request" => bytes.round}
        end
        all.max_by(PLACES) { |place| place.fetch("bytes_per_request") }
      end
    end
  end
end
