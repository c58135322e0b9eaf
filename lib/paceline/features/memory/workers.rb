# frozen_string_literal: true

module Paceline
  module Memory
    # Puts the soak's questions to an app's workers, once they are idle.
    class Workers
      # @rbs @app: Subjects::App

      #: (Subjects::App) -> void
      def initialize(app)
        @app = app
      end

      #: (String, *untyped) -> Array[Hash[String, untyped]]
      def ask(question, *arguments)
        @app.settle(0.0)
        answers(question, arguments)
      end

      # A reading after a full collection, and the size pools of all workers together.
      #
      #: (?requests: Integer, ?seconds: Float) -> [Reading, Array[Hash[String, Integer]]]
      def read(requests: 0, seconds: 0.0)
        heaps = ask("heap")
        pools = heaps.flat_map { |heap| heap.fetch("pools") }.group_by { |pool| pool.fetch("slot_size") }.map do |size, same|
          {"slot_size" => size, "live" => same.sum { |pool| pool.fetch("live") }, "free" => same.sum { |pool| pool.fetch("free") }}
        end
        [Reading.take(heaps, @app.pids, requests: requests, seconds: seconds), pools]
      end

      #: () -> Integer
      def allocations = ask("allocations").sum { |answer| answer.fetch("allocations") }

      # A file as its author knows it: relative to the app, if it is the app's.
      #
      #: (String) -> String
      def source(file)
        file.start_with?("<", "(") ? file : @app.box.original(file).delete_prefix("#{@app.launch.dir}/")
      end

      private

      # An observation waits for the successor of a worker that has retired, and tells of one that crashed.
      #
      #: (String, Array[untyped]) -> Array[Hash[String, untyped]]
      def answers(question, arguments)
        @app.ask(question, *arguments)
      rescue Error
        @app.observe
        @app.ask(question, *arguments)
      end
    end
  end
end
