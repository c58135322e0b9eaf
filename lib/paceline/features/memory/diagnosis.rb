# frozen_string_literal: true

module Paceline
  module Memory
    # Says from a soak's readings whether memory is steady, warming or leaking.
    class Diagnosis
      # For each part of memory, the bytes a request that count as no growth. The finer it is measured, the fewer.
      TOLERANCES = {"ruby" => 32.0, "native" => 128.0, "mapped" => 256.0, "resident" => 256.0, "others" => 256.0}
        .freeze #: Hash[String, Float]
      HELD = %w[ruby native others].freeze #: Array[String]

      # For any diagnosis, and for one that ends a soak ahead of its time.
      FEWEST_REQUESTS = 200
      AMPLE_REQUESTS = 1000
      MB = 1_048_576.0

      # Those since the workers were last replaced.
      attr_reader :readings #: Array[Reading]

      # @rbs @patience: Float
      # @rbs @final: bool
      # @rbs @confidence: Float
      # @rbs @trends: Hash[Array[String], Trend]

      # A cache grows like a leak until it is full. So growth is a leak only once it has
      # gone on for `patience` seconds, or to the soak's `final` reading.
      #
      #: (Array[Reading], patience: Float, final: bool, ?confidence: Float) -> void
      def initialize(readings, patience:, final:, confidence: 0.95)
        @readings = readings.reverse.take_while { |reading| reading.workers == readings.fetch(-1).workers }.reverse
        @patience = patience
        @final = final
        @confidence = confidence
        @trends = {}
      end

      #: () -> String
      def word
        return "undecided" unless known?
        return (patient? && !store_filling?) ? "leak" : "undecided" if leaking.any?
        return grew? ? "warming" : "steady" if settled? && flat?(0.5)

        warming? ? "warming" : "undecided"
      end

      # Whether there is enough to go by. Growth of a megabyte a request needs no long look.
      #
      #: () -> bool
      def known? = (span("requests") >= FEWEST_REQUESTS || span("resident") >= FEWEST_REQUESTS * MB) && trend("ruby").known?

      # The parts that grow without end, the fastest first.
      #
      #: () -> Array[String]
      def leaking
        parts = straight.empty? ? doubling : straight
        (parts.empty? && trend("mapped").linear? && trend("resident").rising?) ? ["mapped"] : parts
      end

      # The parts whose sum measures the leak.
      #
      #: () -> Array[String]
      def gauge = (straight.empty? && doubling.any?) ? ["resident"] : leaking

      # Whether most of the growth is that of Rails' memory store, which has a limit.
      #
      #: () -> bool
      def store_filling? = leaking.any? && trend("store").slope > trend(*gauge).slope / 2

      # The PSS at which it levels off, in bytes.
      #
      #: () -> Float
      def plateau
        to_come = [HELD.sum(0.0) { |part| remaining(part) }, remaining("resident")].max #: Float
        readings.fetch(-1)["pss"] + to_come
      end

      # Of the sum of those parts.
      #
      #: (*String) -> Trend
      def trend(*parts)
        @trends[parts] ||= Trend.new(
          readings.map { |reading| [reading["requests"], parts.sum(0.0) { |part| reading.part(part) }] },
          tolerance: parts.sum(0.0) { |part| TOLERANCES.fetch(part, 0.0) }, confidence: @confidence
        )
      end

      #: (String) -> Float
      def span(key) = readings.empty? ? 0.0 : readings.fetch(-1)[key] - readings.fetch(0)[key]

      private

      #: (String) -> Float
      def remaining(part) = trend(part).flat?(0.75) ? 0.0 : trend(part).remaining

      #: () -> Array[String]
      def straight = HELD.select { |part| trend(part).linear? }.sort_by { |part| -trend(part).slope }

      # A string or a table that grows doubles its room now and then, and only its pages fill in a straight line.
      #
      #: () -> Array[String]
      def doubling
        pages = trend("resident")
        pages.linear? ? %w[ruby native].select { |part| trend(part).slope > pages.slope / 2 && trend(part).jumpy? } : []
      end

      #: () -> bool
      def patient? = @final || (span("seconds") >= @patience && span("requests") >= AMPLE_REQUESTS)

      #: () -> bool
      def settled? = @final || (span("seconds") >= @patience / 3 && span("requests") >= AMPLE_REQUESTS)

      #: (Float) -> bool
      def flat?(from) = [*HELD, "resident"].all? { |part| trend(part).flat?(from) }

      #: () -> bool
      def grew?
        start = readings.fetch(0)["resident"]
        trend(*HELD).gain(0.0, 1.0) > [MB, start * 0.02].max || span("resident") > [8 * MB, start * 0.1].max
      end

      # Pages that grow while nothing more is held are fragmentation. What is held
      # gets the benefit of an extrapolation only when no more time is left.
      #
      #: () -> bool
      def warming?
        return false if !patient? || (trend("mapped").rising? && trend("resident").rising?)
        return trend("resident").slowing? if HELD.all? { |part| trend(part).flat? }

        @final && grew? && (trend("resident").flat?(0.75) || trend("resident").slowing?) &&
          HELD.all? { |part| trend(part).then { |own| own.flat? || own.flat?(0.75) || own.levelling? } }
      end
    end
  end
end
