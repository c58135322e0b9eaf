# frozen_string_literal: true

module Paceline
  module Sandbox
    # Counts one of the processor's events in a command, through `perf stat`.
    class PerfCounter
      # @rbs @event: String
      # @rbs @file: String

      #: (String, String) -> void
      def initialize(event, dir)
        @event = event
        @file = File.join(dir, "perf.csv")
      end

      #: (Array[String]) -> Array[String]
      def around(words) = [perf, "stat", "-x", ";", "-o", @file, "-e", @event, "--", *words]

      # The count of the last run. A processor with two kinds of core has a line for each.
      #
      #: () -> Float
      def count
        lines = TextFile.peek(@file).lines.grep(/\A\d+;.*#{Regexp.escape(@event)}/)
        total = lines.sum(0.0, &:to_f)
        return total if total.positive?

        raise Error.new("`perf stat -e #{@event}` counts nothing here, " \
          "as on many virtual machines.", code: :unsupported, remedy: "Use --metric cpu_ms.")
      end

      private

      #: () -> String
      def perf
        Executable.find("perf") or raise Error.new("Counting #{@event} needs `perf`.",
          code: :missing_program,
          remedy: "Install it (apt-get install linux-perf), or use --metric cpu_ms.")
      end
    end
  end
end
