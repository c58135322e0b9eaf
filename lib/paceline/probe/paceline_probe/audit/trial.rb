# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Asks the copy of the database about a query, on a connection that cannot write.
    class Trial
      # What makes a connection read-only, and what undoes that.
      GUARDS = {
        sqlite: ["PRAGMA query_only = ON", "PRAGMA query_only = OFF"],
        postgresql: ["BEGIN READ ONLY", "ROLLBACK"], mysql: ["START TRANSACTION READ ONLY", "ROLLBACK"]
      }.freeze #: Hash[Symbol, [String, String]]

      # A statement that takes a lock, or stores what it finds, is more than a read.
      READ = /\ASELECT\b(?!.*(?:\bINTO\b|\bFOR (?:UPDATE|SHARE|NO KEY|KEY)\b|\bLOCK IN\b|_lock\w*\(|;.))/i

      # Paceline waits only so long for an answer.
      SLOWEST_MS = 3000.0
      REPEATS = 9

      attr_reader :connection #: untyped
      attr_reader :engine #: Symbol
      attr_reader :statement #: Statement

      class << self
        # With `copies: read_only` there is no copy.
        #
        #: () -> bool
        def allowed?
          SETTINGS.fetch("databases", []).none? { |plan| plan["shared"] }
        end

        # The block's value, or nil where there can be no trial.
        #
        #: (Query) { (Trial) -> untyped } -> untyped
        def on(query)
          engine = engine_of(query)
          return unless engine && allowed? && query.fingerprint.match?(READ)

          query.payload[:connection].pool.with_connection do |connection|
            trial = new(connection, engine, query)
            trial.guarded { yield trial }
          end
        end

        private

        #: (Query) -> Symbol?
        def engine_of(query)
          return :mysql if query.mysql?

          {"SQLite" => :sqlite, "PostgreSQL" => :postgresql, "PostGIS" => :postgresql}[query.payload[:connection]&.adapter_name]
        end
      end

      #: (untyped, Symbol, Query) -> void
      def initialize(connection, engine, query)
        @connection = connection
        @engine = engine
        sql, binds = query.identity
        @statement = Statement.new(sql, binds.to_a, engine)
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
      def race(texts)
        deadline = Trace.clock + SLOWEST_MS / 10
        laps = [] #: Array[Array[Float]]
        laps << texts.map { |text| time(text) } while laps.empty? || (laps.size < REPEATS && Trace.clock < deadline)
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
