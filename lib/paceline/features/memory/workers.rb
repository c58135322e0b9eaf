# frozen_string_literal: true

module Paceline
  module Memory
    # Asks an app's workers the soak's questions, once they are idle.
    class Workers
      # @rbs @app: Subjects::App

      #: (Subjects::App) -> void
      def initialize(app)
        @app = app
      end

      #: (String, *Integer) -> Array[Run::Record::json]
      def ask(question, *arguments)
        @app.settle(0.0)
        begin
          @app.ask(question, *arguments)
        rescue Error
          # Observing waits for a worker that is being replaced, and reports one that crashed.
          @app.observe
          @app.ask(question, *arguments)
        end
      end

      # A reading after a full collection, and the size pools of all workers together.
      #
      #: (?requests: Integer, ?seconds: Float) -> [Reading, Array[Pool]]
      def read(requests: 0, seconds: 0.0)
        heaps = ask("heap")
        pools = Pool.totals(heaps.flat_map { |heap| Pool.list(heap.fetch("pools")) })
        [Reading.take(heaps, @app.pids, requests: requests, seconds: seconds), pools]
      end

      #: () -> Integer
      def allocations = ask("allocations").sum { |answer| answer.fetch("allocations") }

      # The file's original path. It is relative to the app, if it is the app's.
      #
      #: (String) -> String
      def source(file)
        return file if file.start_with?("<", "(")

        @app.box.original(file).delete_prefix("#{@app.launch.dir}/")
      end
    end
  end
end
