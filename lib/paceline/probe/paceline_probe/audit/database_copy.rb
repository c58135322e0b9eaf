# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Examines a query on the copy of the database, through a connection that cannot write.
    class DatabaseCopy
      # What makes a connection read-only, and what undoes that.
      GUARDS = {
        sqlite: ["PRAGMA query_only = ON", "PRAGMA query_only = OFF"],
        postgresql: ["BEGIN READ ONLY", "ROLLBACK"],
        mysql: ["START TRANSACTION READ ONLY", "ROLLBACK"]
      }.freeze #: Hash[Symbol, [String, String]]

      # A statement that takes a lock, or stores what it finds, is more than a read.
      NOT_ONLY_READ = /\bINTO\b|\bFOR (?:UPDATE|SHARE|NO KEY|KEY)\b|\bLOCK IN\b|_lock\w*\(|;./i
      READ = /\ASELECT\b(?!.*#{NOT_ONLY_READ})/i

      # Timing stops after either limit, because Paceline is waiting for the answer.
      TIMING_MS = 300.0
      REPEATS = 9

      attr_reader :connection #: untyped
      attr_reader :engine #: Symbol
      attr_reader :statement #: Statement

      class << self
        # With `copies: read_only` there is no copy.
        #
        #: () -> bool
        def exists?
          SETTINGS.fetch("databases", []).none? { |plan| plan["shared"] }
        end

        # The block's value, or nil if there is no copy or the query is more than a read.
        #
        #: (Query) { (DatabaseCopy) -> untyped } -> untyped
        def on(query)
          engine = Statement.engine_of(query)
          return unless engine && exists? && query.fingerprint.match?(READ)

          query.payload[:connection].pool.with_connection do |connection|
            copy = new(connection, engine, query)
            copy.guarded { yield copy }
          end
        end
      end

      #: (untyped, Symbol, Query) -> void
      def initialize(connection, engine, query)
        @connection = connection
        @engine = engine
        @statement = Statement.of(query)
      end

      #: () { () -> untyped } -> untyped
      def guarded
        on, off = GUARDS.fetch(engine)
        connection.execute(on, "SCHEMA")
        yield
      ensure
        connection.execute(off, "SCHEMA")
      end

      # The result of some text with the statement's marks in it.
      #
      #: (String) -> untyped
      def run(text)
        connection.exec_query(statement.fill(text) { |value| connection.quote(value) }, "SCHEMA")
      end

      # The median milliseconds of each text. They take turns, so that noise hits all alike.
      #
      #: (Array[String]) -> Array[Float]
      def median_ms(texts)
        deadline = Trace.clock + TIMING_MS
        laps = [] #: Array[Array[Float]]
        while laps.empty? || (laps.size < REPEATS && Trace.clock < deadline)
          laps << texts.map { |text| time(text) }
        end
        laps.transpose.map { |times| times.sort.fetch(times.size / 2) }
      end

      private

      #: (String) -> Float
      def time(text)
        began = Trace.clock
        run(text).to_a
        Trace.clock - began
      end
    end
  end
end
