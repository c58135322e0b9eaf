require_relative "cable_timers"
require_relative "query"

module PacelineProbe
  # Counts the queries, rows, partials and allocations of one request.
  # It takes a backtrace for each query, so it is never loaded in a timed round.
  module Counts
    TOTALS = Hash.new(0) #: Hash[String, Integer]

    # By statement, file and line: how often it ran.
    QUERIES = Hash.new(0) #: Hash[Array[untyped], Integer]
    LOCK = Mutex.new #: Mutex

    # Listens to one of Rails' notifications. A block would make Rails allocate an event.
    class Listener
      # @rbs @block: ^(untyped) -> void

      #: (String) { (untyped) -> void } -> void
      def initialize(name, &block)
        @block = block
        ActiveSupport::Notifications.subscribe(name, self)
      end

      #: (untyped, untyped, untyped) -> void
      def start(_name, _id, _payload)
      end

      #: (untyped, untyped, untyped) -> void
      def finish(_name, _id, payload)
        Counts.record { @block.call(payload) }
      end
    end

    class << self
      # What the block allocates is not the app's, so it is subtracted.
      #
      #: () { () -> void } -> void
      def record
        return if PacelineProbe.aside?

        LOCK.synchronize do
          before = allocated
          yield
          TOTALS["allocations"] -= allocated - before
        end
      end

      #: (Integer) -> void
      def discount(allocations)
        LOCK.synchronize { TOTALS["allocations"] -= allocations }
      end

      # Both sides get the same seed, so that `rand` and `sample` make no difference.
      #
      #: (Integer) -> Hash[String, untyped]
      def reset(seed)
        srand(seed)
        LOCK.synchronize do
          QUERIES.clear
          TOTALS.clear
          TOTALS["allocations"] = -allocated
        end
        {}
      end

      # The counts since `reset`.
      #
      #: () -> Hash[String, untyped]
      def answer
        LOCK.synchronize do
          allocations = TOTALS["allocations"] + allocated
          {"totals" => TOTALS.merge("allocations" => allocations), "queries" => QUERIES.to_a}
        end
      end

      #: () -> void
      def listen
        return unless Hooks.loaded("ActiveSupport::Notifications") || RailsApp.application

        code = AppCode.new
        Listener.new("sql.active_record") { |payload| add_query(payload, code) }
        Listener.new("render_partial.action_view") { TOTALS["partials"] += 1 }
        Listener.new("render_collection.action_view") do |payload|
          TOTALS["partials"] += payload[:count].to_i - payload[:cache_hits].to_i
        end
      end

      private

      #: () -> Integer
      def allocated
        GC.stat(:total_allocated_objects)
      end

      #: (untyped, AppCode) -> void
      def add_query(payload, code)
        return if payload[:name] == "SCHEMA"

        query = Query.new(payload, 0.0, code)
        return unless query.counts?

        TOTALS["queries"] += 1
        QUERIES[[query.fingerprint, *query.lines.first]] += 1
      end
    end

    # Only recent versions of Rails tell a query's rows in their notification.
    Hooks.on("ActiveRecord::Result") do |result|
      Hooks.before(result, :initialize) do |arguments|
        Counts.record { TOTALS["rows"] += Array(arguments[1]).size }
      end
    end

    srand(0)
    Worker::AT_START << -> { listen }
    Worker::QUESTIONS["reset_counts"] = ->(*arguments) { reset(arguments.first) }
    Worker::QUESTIONS["counts"] = ->(*) { answer }
  end
end
