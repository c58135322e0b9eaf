# frozen_string_literal: true

module Paceline
  module Memory
    # Records the GC profile of the warmed app. It is a stage of its own, because each reading
    # forces a collection, which would replace the app's own.
    class GcStage
      # The collections that a run keeps one by one.
      KEPT = 2000

      TOTALS = %i[minor_count major_count gc_ms allocations].freeze #: Array[Symbol]

      # @rbs @app: Subjects::App
      # @rbs @workers: Workers
      # @rbs @log: SoakLog
      # @rbs @deadline: Float
      # @rbs @most: Integer?
      # @rbs @requests: Integer
      # @rbs @done: bool

      # It lasts `seconds`, or a quarter of the soak's --requests.
      #
      #: (Subjects::App, Workers, SoakLog, Float, Integer?) -> void
      def initialize(app, workers, log, seconds, requests)
        @app = app
        @workers = workers
        @log = log
        @deadline = Clock.now + seconds
        @most = requests && requests / 4
        @requests = 0
        @done = false
        workers.ask("gc_start")
      end

      #: (Load::Slice) -> Load::Work
      def perform(slice)
        work = @app.perform(slice)
        @requests += work.samples.size
        finish if Clock.now >= @deadline || @requests >= (@most || Float::INFINITY)
        work
      end

      #: () -> bool
      def done? = @done

      private

      #: () -> void
      def finish
        @done = true
        profiles = @workers.ask("gc_profile").map { |answer| answer.fetch("profile") }
        all = profiles.flat_map { |profile| profile.fetch(:collections) }.map { |one| as_json(one) }
        sums = TOTALS.to_h { |key| [key.to_s, profiles.sum { |profile| profile.fetch(key) }] }
        seconds = profiles.map { |profile| profile.fetch(:seconds) }.max
        @log.note("gc" => sums.merge(
          "requests" => @requests, "seconds" => seconds.round(3),
          "reasons" => reasons(all), "collections" => all.first(KEPT)
        ))
      end

      #: (Hash[Symbol, Symbol | Float | nil]) -> Run::Record::json
      def as_json(collection)
        collection.to_h { |key, value| [key.to_s, value.is_a?(Symbol) ? value.to_s : value] }
      end

      #: (Array[Run::Record::json]) -> Array[Run::Record::json]
      def reasons(collections)
        totals = collections.group_by { |one| one.except("pause_ms") }.map do |reason, same|
          pauses = same.map { |one| one.fetch("pause_ms") }
          total = pauses.sum.round(3)
          reason.merge("count" => same.size, "total_ms" => total, "max_ms" => pauses.max)
        end
        totals.sort_by { |reason| -reason.fetch("total_ms") }
      end
    end
  end
end
