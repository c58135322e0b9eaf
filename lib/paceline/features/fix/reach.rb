# frozen_string_literal: true

module Paceline
  module Fix
    # Which of a patch's changed lines the scenario has run.
    class Reach
      # No request runs the lines of a migration or of the config.
      REQUEST_CODE = %r{\A(?!(db|config|test|spec)/).*\.(rb|erb|jbuilder|builder)\z}

      # @rbs @changed: Hash[String, Array[Integer]]
      # @rbs @witness: Witness

      #: (Hash[String, Array[Integer]], Witness) -> void
      def initialize(changed, witness)
        @changed = changed
        @witness = witness
      end

      # The places that no request ran. A file that was never loaded has no line.
      #
      #: () -> Array[String]
      def outside_requests = missing(@witness.lines_run.values)

      # Nothing is proven of a patch that never ran. With `workers`, any line that the server
      # did not run may run in a worker, whose writes are not seen.
      #
      #: (workers: bool) -> Rejection?
      def objection(workers:)
        never = missing([@witness.lines_at_boot, *@witness.lines_run.values])
        whole = @changed.keys.all?(REQUEST_CODE) && never == missing([])
        return if never.empty? || !(whole || workers)

        Rejection.new(:not_covered, "The scenario's requests never run #{Figures.list(never)}.")
      end

      private

      #: (Array[Hash[String, Array[Integer]]]) -> Array[String]
      def missing(runs)
        @changed.select { |file, _| file.match?(REQUEST_CODE) }.flat_map do |file, lines|
          with_code = @witness.lines_with_code[file]
          next [file] unless with_code

          run = runs.flat_map { |own| own[file].to_a }
          ((lines & with_code) - run).map { |line| "#{file}:#{line}" }
        end
      end
    end
  end
end
