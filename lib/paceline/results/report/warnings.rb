# frozen_string_literal: true

module Paceline
  module Report
    # Checks the experiment itself. Every format shows the warnings.
    class Warnings
      # Each name is a method of this class, and also the code of its warnings.
      CHECKS = %w[
        stopped_early failed_requests responses_differ jit_differs tail_differs resting_cpu
        generator_saturated rate_not_sustained cpu_throttled warmup_unfinished short_warmup
        no_major_gc few_requests no_proc
      ].freeze #: Array[String]

      # The checks that also apply to commands and blocks.
      COMMAND_CHECKS = %w[
        stopped_early jit_differs resting_cpu cpu_throttled warmup_unfinished
      ].freeze #: Array[String]

      # @rbs @result: Result
      # @rbs @run: Run::Folder

      #: (Result) -> void
      def initialize(result)
        @result = result
        @run = result.run
      end

      #: (?Array[String]) -> Array[[String, String]]
      def to_a(checks = (@run.unit == "request") ? CHECKS : COMMAND_CHECKS)
        noted = @run.notes + @run.rounds.flat_map(&:measurements).flat_map(&:notes)
        found = checks.flat_map do |code|
          Array(send(code)).map { |message| [code, message] }
        end #: Array[[String, String]]
        (found + noted).uniq
      end

      private

      #: () { (String, Run::Measurement, Integer) -> String? } -> Array[String]
      def each_variant
        @result.totals.each_with_index.filter_map do |total, index|
          yield(@result.names.fetch(index), total, index)
        end
      end

      #: () -> Run::Measurement
      def baseline = @result.totals.fetch(0)

      #: () -> Float
      def seconds = @run.rounds.sum(0.0, &:seconds)

      #: () -> String?
      def stopped_early
        ending = @run.ending
        "The run ended early (#{ending.status}), so only finished rounds count." unless ending.done?
      end

      #: () -> Array[String]
      def failed_requests
        each_variant do |name, _, index|
          count = @result.errors(index)
          first = @run.measurements(index).filter_map { |part| part.first_failure }.first
          first ||= @run.ending.complaint if @run.ending.failed_requests.key?(name)
          next unless count.positive?

          ending = first ? ", the first #{first.lines.fetch(0).chomp}" : "."
          "#{Figures.count(count, "request")} to #{name} failed#{ending}"
        end
      end

      #: () -> Array[String]
      def responses_differ
        each_variant do |name, _, index|
          endpoints = @result.responses(index).endpoints
          if endpoints.any?
            "#{name} answers otherwise than #{@result.names.first} " \
              "at #{Figures.list(endpoints)}. They may not do the same work."
          end
        end
      end

      # Rails turns YJIT on where the Ruby can, so another Ruby may bring a JIT with it.
      #
      #: () -> Array[String]
      def jit_differs
        each_variant do |name, total, index|
          before, after = [baseline, total].map { |part| part.observed.jit }
          knobs = [0, index].map { |variant| @run.plan.variants.fetch(variant).knobs.to_a }
          asked = [@run.plan.commands, knobs].join(" ")
          next if !before || !after || before == after || asked.match?(/jit/i)

          "#{name} ran with JIT #{after}, and #{@result.names.first} with JIT #{before}, " \
            "so the change includes the JIT's. " \
            "Add --set jit=off or --set jit=yjit to leave that out."
        end
      end

      #: () -> Array[String]
      def tail_differs
        tails = Tails.new(@result)
        each_variant do |name, _, index|
          next unless tails.differs?(index)

          before, after = [0, index].map { |variant| tails.milliseconds(variant) }
          "After each response #{name} works on for #{Figures.number(after)} ms, " \
            "and #{@result.names.first} for #{Figures.number(before)} ms. " \
            "That is in CPU and throughput, and not in the times."
        end
      end

      #: () -> Array[String]
      def resting_cpu
        each_variant do |name, total, index|
          share = total.resting_cpu_s / total.cpu_seconds
          restless = @run.measurements(index).any? { |part| part.restless? }
          notable = share > 0.02 && total.resting_cpu_s > 0.005 * seconds
          next unless restless || notable

          "#{name} used #{Figures.percent(share)} of its CPU time between its turns, " \
            "which slows the other variants. Turn off its background work for a cleaner answer."
        end
      end

      #: () -> Array[String]
      def generator_saturated
        return [] unless @run.settings.rate || @run.settings.users.to_i > 1

        each_variant do |name, total|
          share = total.generator_cpu_s / total.wall_s
          if share > 0.8
            "The load generator was busy for #{Figures.percent(share)} of #{name}'s time, " \
              "so it may have been the limit. Use less load."
          end
        end
      end

      # When a server keeps up, little is left to do once the arrivals end.
      #
      #: () -> Array[String]
      def rate_not_sustained
        rate = @run.settings.rate
        return [] unless rate

        each_variant do |name, total|
          arriving = total.slices * Load::Arrivals.slice_seconds(rate)
          if arriving.positive? && total.wall_s > arriving * 1.2
            "#{name} did not keep up with #{"%g" % rate} arrivals a second, " \
              "so its times depend on how long the load lasts. Lower --rate."
          end
        end
      end

      #: () -> String?
      def cpu_throttled
        held = @run.rounds.sum(0.0, &:throttled_s)
        if held > seconds * 0.005
          "A CPU quota held the experiment back for #{Figures.number(held)} s. " \
            "Times include those stalls."
        end
      end

      #: () -> String?
      def warmup_unfinished
        count = @run.rounds.count(&:warmup_unfinished?)
        if count.positive?
          "In #{Figures.count(count, "round")} the warm-up ran out of time " \
            "before times had levelled off. Raise --budget, or set --warmup."
        end
      end

      #: () -> String?
      def short_warmup
        asked = @run.settings.warmup
        jit = @result.totals.any? { |total| (total.observed.jit || "off") != "off" }
        return if @run.command == "startup"
        return unless jit && asked && asked < Plan::Settings::JIT_WARMUP

        "A JIT is still compiling after #{Figures.count(asked, "request")}, " \
          "and that is in the times. Leave out --warmup."
      end

      #: () -> String?
      def no_major_gc
        names = each_variant do |name, total|
          notable = total.missing_gc_s > total.wall_s * @run.settings.margin / 2
          name if notable && total.major_gcs.to_i.zero?
        end
        return if names.empty?

        who = (names.size > 1 && names == @result.names) ? "any variant" : Figures.list(names)
        "No round of #{who} held a major GC, so its cost is missing. Raise --round-time."
      end

      #: () -> String?
      def few_requests
        return if @run.command == "startup"

        each_round = baseline.tally.times.count / [@result.rounds, 1].max
        if @result.rounds.positive? && each_round < 20
          "A round timed only #{Figures.count(each_round, "request")}, " \
            "too few to show rare slow ones. Raise --round-time."
        end
      end

      #: () -> String?
      def no_proc
        unless @run.host.proc?
          "This system has no /proc: CPU time and the memory of several processes " \
            "are not measured, and work after a response is not waited for."
        end
      end
    end
  end
end
