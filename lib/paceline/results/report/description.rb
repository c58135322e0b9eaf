# frozen_string_literal: true

module Paceline
  module Report
    # Says what really ran, and how much was measured.
    class Description
      # @rbs @result: Result
      # @rbs @run: Run::Folder

      #: (Result) -> void
      def initialize(result)
        @result = result
        @run = result.run
      end

      # One line for each variant.
      #
      #: (?with_warmup: bool) -> Array[String]
      def observed(with_warmup: true)
        files = @run.plan.files if @run.series?
        return ["Measured elsewhere, and read from #{files.join(", ")}."] if files

        @result.totals.each_with_index.filter_map do |total, variant|
          facts = total.observed
          next unless facts.ruby

          line = "#{@result.names.fetch(variant)}: #{runtime(facts)}#{rows(facts)}"
          facts.server ? "#{line}, #{server(facts)}#{warmup(total) if with_warmup}" : line
        end
      end

      #: () -> String
      def extent
        count = @run.rounds.flat_map(&:measurements).sum { |part| part.tally.times.count }
        return Figures.count(count, @run.unit) if @run.series?

        timed = Figures.count(count, "timed #{@run.unit.sub("iteration", "slice")}")
        "#{Figures.count(@result.rounds, "round")}, #{timed}, seed #{@run.settings.seed}"
      end

      private

      #: (Run::Observation) -> String
      def runtime(facts)
        other_engine = facts.ruby_description.to_s[/\A(?!ruby )\S+ \S+/]
        ruby = other_engine || "Ruby #{facts.ruby}"
        "#{ruby}, JIT #{facts.jit}, #{facts.allocator}"
      end

      #: (Run::Observation) -> String?
      def rows(facts)
        sums = facts.rows.values.transpose.map { |counts| Figures.whole(counts.sum) }
        ", rows multiplied from #{sums.join(" to ")}" if sums.any?
      end

      #: (Run::Observation) -> String
      def server(facts)
        pinned = facts.pinned.map { |pin| pin.join(" ") }
        workers = Figures.count(facts.workers.to_i, "worker")
        threads = Figures.count(facts.threads.to_i, "thread")
        [*pinned, "#{facts.server} with #{workers} of #{threads}"].join(", ")
      end

      #: (Run::Measurement) -> String?
      def warmup(total)
        found = total.warmup
        return unless found

        change = found.change
        "; warm-up took #{found.requests} requests, " \
          "#{Figures.percent(change)} #{change.negative? ? "faster" : "slower"} than later ones"
      end
    end
  end
end
