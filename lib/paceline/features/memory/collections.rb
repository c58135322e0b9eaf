# frozen_string_literal: true

module Paceline
  module Memory
    # The GC profile of the warmed app. It has a stretch of the load to itself,
    # since the collections that readings force would stand in for the app's own.
    class Collections
      # The collections that a run keeps one by one.
      KEPT = 2000

      # @rbs @app: Subjects::App
      # @rbs @workers: Workers
      # @rbs @notebook: Notebook
      # @rbs @deadline: Float
      # @rbs @most: Integer?
      # @rbs @requests: Integer
      # @rbs @done: bool

      # It lasts `seconds`, or a quarter of the requests of a soak that is counted in those.
      #
      #: (Subjects::App, Workers, Notebook, Float, Integer?) -> void
      def initialize(app, workers, notebook, seconds, requests)
        @app = app
        @workers = workers
        @notebook = notebook
        @deadline = Clock.now + seconds
        @most = requests && requests / 4
        @requests = 0
        @done = false
        workers.ask("gc_start")
      end

      #: (Load::Slice) -> Load::Work
      def perform(slice)
        @app.perform(slice).tap do |work|
          @requests += work.samples.size
          finish if Clock.now >= @deadline || @most&.then { |most| @requests >= most }
        end
      end

      #: () -> bool
      def done? = @done

      private

      #: () -> void
      def finish
        @done = true
        profiles = @workers.ask("gc_profile").map { |answer| answer.fetch("profile") }
        all = profiles.flat_map { |profile| profile.fetch(:collections) }.map { |one| plain(one) }
        sums = %i[minor_count major_count gc_ms allocations].to_h { |key| [key.to_s, profiles.sum { |one| one.fetch(key) }] }
        @notebook.note("gc" => sums.merge(
          "requests" => @requests, "seconds" => profiles.map { |profile| profile.fetch(:seconds) }.max.round(3),
          "reasons" => reasons(all), "collections" => all.first(KEPT)
        ))
      end

      #: (Hash[Symbol, untyped]) -> Hash[String, untyped]
      def plain(collection) = collection.to_h { |key, value| [key.to_s, value.is_a?(Symbol) ? value.to_s : value] }

      #: (Array[Hash[String, untyped]]) -> Array[Hash[String, untyped]]
      def reasons(collections)
        collections.group_by { |one| one.except("pause_ms") }.map do |reason, same|
          pauses = same.map { |one| one.fetch("pause_ms") }
          reason.merge("count" => same.size, "total_ms" => pauses.sum.round(3), "max_ms" => pauses.max)
        end.sort_by { |reason| -reason.fetch("total_ms") }
      end
    end
  end
end
