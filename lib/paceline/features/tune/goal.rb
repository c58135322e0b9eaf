# frozen_string_literal: true

module Paceline
  module Tune
    # What a search makes best, and the limits that a recommendation must keep.
    class Goal
      METRICS = {
        "throughput" => "throughput_rps", "latency" => "mean_ms", "memory" => "memory_mb"
      }.freeze #: Hash[String, String]

      # A round is short, and shares its libraries' pages with the other variants.
      HEADROOM = 1.15

      # With no --slo, saving memory may cost this much time. Otherwise one thread would always win.
      SLOWDOWN = 0.1

      attr_reader :name #: String
      attr_reader :memory_mb #: Float?
      attr_reader :slo #: Capacity::Slo?

      # `memory` is a size such as "512MB", and `slo` has limits such as "p99=300ms".
      #
      #: (String, ?memory: String?, ?slo: Array[String]?) -> Goal
      def self.read(text, memory: nil, slo: nil)
        name = text.strip.downcase
        unless METRICS.key?(name)
          raise InputError.new("--goal: `#{name}` is no goal.", code: :bad_value, flag: "--goal",
            remedy: Spelling.hint(name, METRICS.keys))
        end

        memory_mb = InputError.about("--memory") { Quantity.megabytes(memory) } if memory
        new(name, memory_mb: memory_mb, slo: slo && Capacity::Slo.read(slo))
      end

      # The most that a variant held in any of its rounds.
      #
      #: (Array[Run::Measurement]) -> Float
      def self.peak_mb(parts)
        parts.flat_map { |part| [part.observed.peak_mb, part.memory_mb] }.compact.max.to_f
      end

      #: (String, memory_mb: Float?, slo: Capacity::Slo?) -> void
      def initialize(name, memory_mb:, slo:)
        @name = name
        @memory_mb = memory_mb
        @slo = slo
      end

      #: () -> Metric
      def metric = Metric.fetch(METRICS.fetch(name))

      #: () -> bool
      def memory? = name == "memory"

      #: (Float) -> bool
      def fits?(peak_mb) = peak_mb * HEADROOM <= (memory_mb || Float::INFINITY)

      # `change` is that of the mean time.
      #
      #: (Float) -> bool
      def too_slow?(change) = memory? && slo.nil? && change > SLOWDOWN

      # The limits that a variant's rounds broke, in words.
      #
      #: (Array[Run::Measurement]) -> Array[String]
      def breaches(parts)
        return [] if parts.empty?

        peak = Goal.peak_mb(parts)
        [(need(peak) unless fits?(peak)), *slo&.misses(Run::Measurement.pool(parts)).to_a].compact
      end

      # The age of a process at which the winner was seen to have lost its gain in time.
      # A forecast does not count, as a trend may level off.
      #
      #: (Report::Result) -> Integer?
      def gain_ends(confirmation)
        return if memory?
        return unless confirmation.comparisons.primary.any? { _1.verdict.outcome == :better }

        ageing = Report::Ageing.new(confirmation, 1)
        age = ageing.falls_behind
        age if age && age <= ageing.seen.to_i
      end

      #: (Float) -> String
      def need(peak_mb)
        with_headroom = Figures.whole((peak_mb * HEADROOM).ceil)
        "its peak is #{Figures.number(peak_mb)} MB, or #{with_headroom} MB with headroom"
      end

      # The limits in words; empty if there are none.
      #
      #: () -> String
      def limits
        memory = "#{"%.10g" % memory_mb} MB of memory" if memory_mb
        [memory, slo&.to_s].compact.join(", ")
      end

      #: () -> Run::Record::json
      def to_h = {"goal" => name, "memory_mb" => memory_mb, "slo" => slo&.limits}
    end
  end
end
