# frozen_string_literal: true

require_relative "pause"

module PacelineProbe
  # Adds a round trip to each statement that Active Record sends to a database. It lies inside
  # Rails' own timing of the statement, and the query cache is spared it.
  module DbLatency
    SECONDS = SETTINGS["preparing"] ? 0.0 : SETTINGS["db_latency_ms"] / 1000.0 #: Float
    PAUSE = Pause.new(SECONDS) #: Pause

    # An audit adds the round trips to its costs instead, so that a busy machine cannot raise them.
    AUDITED = SETTINGS["parts"].include?("audit") #: bool

    # To confirm the latency, it is measured in batches of about this many seconds, until one is
    # within this share of it. The first batches teach the pause how much this machine oversleeps.
    BATCH_SECONDS = 0.02
    MOST_BATCHES = 50
    CLOSE = 0.04

    # Prepended to every adapter.
    module Statements
      private

      #: (*untyped) ?{ (*untyped) -> untyped } -> untyped
      def log(*arguments, &statement)
        return super unless statement # steep:ignore

        super do |*given| # steep:ignore
          DbLatency.round_trip
          statement.call(*given)
        end
      end
      send(:ruby2_keywords, :log) if respond_to?(:ruby2_keywords, true)
    end

    # Prepended to Observation.
    module Facts
      #: () -> Hash[String, untyped]
      def facts
        super.merge("db_latency_ms" => DbLatency.measured_ms) # steep:ignore
      end

      #: () -> Hash[String, untyped]
      def counters
        own = {"db_pauses" => PAUSE.count, "db_paused_us" => (PAUSE.total * 1e6).round}
        super.merge(own) # steep:ignore
      end
    end

    # @rbs self.@calls: Integer
    # @rbs self.@confirming: bool
    @calls = 0
    @confirming = false

    class << self
      #: () -> void
      def round_trip
        @calls += 1
        PAUSE.take if SECONDS > 0 && (!AUDITED || @confirming)
      end

      # By how much real statements are delayed. Nil if they do not come by here.
      #
      #: () -> Float?
      def measured_ms
        return unless Databases.adapter

        ActiveRecord::Base.connection_pool.with_connection do |connection|
          before = @calls
          connection.select_rows("SELECT 1", "SCHEMA")
          (measure(connection) * 1000).round(4).to_f if @calls > before
        end
      end

      private

      #: (untyped) -> Float
      def measure(connection)
        @confirming = true
        found = 0.0
        MOST_BATCHES.times do
          break if (found - SECONDS).abs <= SECONDS * CLOSE

          found = batch(connection) || found
        end
        found
      ensure
        @confirming = false
      end

      #: (untyped) -> Float?
      def batch(connection)
        count = PAUSE.count
        total = PAUSE.total
        (BATCH_SECONDS / SECONDS).ceil.times { connection.select_rows("SELECT 1", "SCHEMA") }
        (PAUSE.total - total) / (PAUSE.count - count) if PAUSE.count > count
      end
    end

    Observation.singleton_class.prepend(Facts)
    Hooks.on("ActiveRecord::ConnectionAdapters::AbstractAdapter") do |adapter|
      Hooks.patch(adapter, Statements)
    end
  end
end
