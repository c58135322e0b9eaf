# frozen_string_literal: true

require_relative "query"

module PacelineProbe
  # Counts and times the statements that reach the database, by fingerprint. It
  # takes a backtrace for each, so it has no place in a timed round.
  module Queries
    # By fingerprint: its kind, count and milliseconds, and the count for each line of the app.
    TOTALS = {} #: Hash[String, Array[untyped]]
    LOCK = Mutex.new #: Mutex

    class << self
      #: (Query) -> void
      def add(query)
        return if query.cached? || PacelineProbe.aside?

        LOCK.synchronize do
          total = TOTALS[query.fingerprint] ||= [query.kind, 0, 0.0, Hash.new(0)]
          total[1] += 1
          total[2] += query.ms
          total[3][query.lines.first] += 1
        end
      end

      # What this worker has run so far. With `reset`, the next answer starts from here.
      #
      #: (?untyped) -> Hash[String, untyped]
      def answer(reset = false)
        rows = LOCK.synchronize do
          so_far = TOTALS.map { |sql, total| row(sql, total) }
          TOTALS.clear if reset
          so_far
        end
        statements = rows.reject { |row| row["kind"] == "transaction" }
        {
          "count" => statements.map { |row| row["count"] }.reduce(0, :+),
          "ms" => rows.map { |row| row["ms"] }.reduce(0.0, :+), "queries" => rows
        }
      end

      private

      #: (String, Array[untyped]) -> Hash[String, untyped]
      def row(sql, total)
        kind, count, ms, places = total
        file, line = places.max_by { |_, times| times }.first
        {"sql" => sql, "kind" => kind, "count" => count, "ms" => ms, "file" => file, "line" => line}
      end
    end

    Hooks.on("ActiveRecord::ConnectionAdapters::AbstractAdapter") do
      Query.watch { |query| add(query) }
    end
    Worker::AT_START << -> { answer(true) }
    Worker::QUESTIONS["queries"] = ->(*arguments) { answer(arguments.first) }
  end
end
