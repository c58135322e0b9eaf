# frozen_string_literal: true

module Paceline
  module Tune
    # What a search makes best, and the limits that a recommendation must keep.
    class Goal
      METRICS = {"throughput" => "throughput_rps", "latency" => "mean_ms", "memory" => "memory_mb"}.freeze #: Hash[String, String]

      # A round is short, and shares its libraries' pages with the other variants.
      HEADROOM = 1.15

      # With no --slo, saving memory may cost this much time. Otherwise one thread in one process would always win.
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
          raise InputError, "--goal: `#{name}` is no goal. #{Spelling.hint(name, METRICS.keys)}"
        end

        limits = Capacity::Slo.read(slo).limits if slo
        memory_mb = InputError.about("--memory") { Quantity.megabytes(memory) } if memory
        new("goal" => name, "memory_mb" => memory_mb, "slo" => limits)
      end

      # The most that a variant held in any of its rounds.
      #
      #: (Array[Run::Measurement]) -> Float
      def self.peak_mb(parts)
        parts.flat_map { |part| [part.observed.peak_mb, part.memory_mb] }.compact.max.to_f
      end

      #: (Hash[String, untyped]) -> void
      def initialize(values)
        @name = values.fetch("goal")
        @memory_mb = values["memory_mb"]
        @slo = values["slo"]&.then { |limits| Capacity::Slo.new(limits) }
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

      #: (Float) -> String
      def need(peak_mb)
        "its peak is #{Figures.number(peak_mb)} MB, or #{Figures.whole((peak_mb * HEADROOM).ceil)} MB with headroom"
      end

      # The limits in words; empty if there are none.
      #
      #: () -> String
      def limits = [memory_mb&.then { |size| "#{"%.10g" % size} MB of memory" }, slo&.to_s].compact.join(", ")

      #: () -> Hash[String, untyped]
      def to_h = {"goal" => name, "memory_mb" => memory_mb, "slo" => slo&.limits}
    end
  end
end
