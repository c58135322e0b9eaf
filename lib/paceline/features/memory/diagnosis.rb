# frozen_string_literal: true

module Paceline
  module Memory
    # Says from a soak's readings whether memory is steady, warming or leaking.
    class Diagnosis
      # The bytes a request that count as no growth. A part that is measured exactly has fewer.
      TOLERANCES = {
        ruby: 32.0, native: 128.0, mapped: 256.0, resident: 256.0, others: 256.0
      }.freeze #: Hash[Symbol, Float]

      # The parts that the app keeps, unlike free slots and fragmentation.
      HELD = [:ruby, :native, :others].freeze #: Array[Reading::part]

      # The requests needed for any diagnosis, and for one that ends a soak early.
      FEWEST_REQUESTS = 200
      AMPLE_REQUESTS = 1000
      MB = Reading::MB

      # Those since the workers were last replaced.
      attr_reader :readings #: Array[Reading]

      # @rbs @patience: Float
      # @rbs @final: bool
      # @rbs @confidence: Float
      # @rbs @trends: Hash[Array[Reading::part], Trend]

      # A cache grows like a leak until it is full. So growth is a leak only once it has
      # gone on for `patience` seconds, or to the soak's `final` reading.
      #
      #: (Array[Reading], patience: Float, final: bool, ?confidence: Float) -> void
      def initialize(readings, patience:, final:, confidence: 0.95)
        workers = readings.last&.workers
        @readings = readings.reverse.take_while { |reading| reading.workers == workers }.reverse
        @patience = patience
        @final = final
        @confidence = confidence
        @trends = {}
      end

      #: () -> (:steady | :warming | :leak | :undecided)
      def outcome
        return :undecided unless known?
        return (patient? && !store_filling?) ? :leak : :undecided if leaking.any?
        return grew? ? :warming : :steady if settled? && flat?

        warming? ? :warming : :undecided
      end

      # Whether there are enough readings. Growth of a megabyte a request needs few requests.
      #
      #: () -> bool
      def known?
        enough = requests >= FEWEST_REQUESTS || resident_growth >= FEWEST_REQUESTS * MB
        enough && trend(:ruby).known?
      end

      # The parts that grow without end, the fastest first.
      #
      #: () -> Array[Reading::part]
      def leaking
        parts = straight.empty? ? doubling : straight
        (parts.empty? && trend(:mapped).linear? && trend(:resident).rising?) ? [:mapped] : parts
      end

      # The parts whose sum measures the leak.
      #
      #: () -> Array[Reading::part]
      def leak_measure = (straight.empty? && doubling.any?) ? [:resident] : leaking

      # Whether most of the growth is that of Rails' memory store, which has a limit.
      #
      #: () -> bool
      def store_filling? = leaking.any? && trend(:store).slope > trend(*leak_measure).slope / 2

      # The PSS at which it levels off, in bytes.
      #
      #: () -> Float
      def plateau
        to_come = [HELD.sum(0.0) { |part| remaining(part) }, remaining(:resident)].max #: Float
        readings.fetch(-1).pss + to_come
      end

      # Of the sum of those parts.
      #
      #: (*Reading::part) -> Trend
      def trend(*parts)
        @trends[parts] ||= Trend.new(
          readings.map { |reading| [reading.requests, reading.sum(*parts)] },
          tolerance: parts.sum(0.0) { |part| TOLERANCES.fetch(part, 0.0) },
          confidence: @confidence
        )
      end

      # From the first reading to the last.
      def requests = span(&:requests) #: Float
      def seconds = span(&:seconds) #: Float
      def resident_growth = span(&:resident) #: Float

      private

      #: () { (Reading) -> Float } -> Float
      def span = readings.empty? ? 0.0 : yield(readings.fetch(-1)) - yield(readings.fetch(0))

      #: (Reading::part) -> Float
      def remaining(part) = trend(part).flat?(0.75) ? 0.0 : trend(part).remaining

      #: () -> Array[Reading::part]
      def straight = HELD.select { trend(_1).linear? }.sort_by { -trend(_1).slope }

      # A growing string or table doubles its room now and then. Only its pages grow steadily.
      #
      #: () -> Array[Reading::part]
      def doubling
        pages = trend(:resident)
        return [] unless pages.linear?

        parts = [:ruby, :native] #: Array[Reading::part]
        parts.select { |part| trend(part).slope > pages.slope / 2 && trend(part).jumpy? }
      end

      #: () -> bool
      def patient? = @final || (seconds >= @patience && requests >= AMPLE_REQUESTS)

      #: () -> bool
      def settled? = @final || (seconds >= @patience / 3 && requests >= AMPLE_REQUESTS)

      #: () -> bool
      def flat? = HELD.all? { |part| trend(part).flat? } && pages_flat?

      # A process touches new pages of its heaps and stacks now and then, also if it keeps nothing.
      # With few requests, that is more than the tolerance. So after the whole patience, a little
      # growth that comes in no straight line counts as none.
      #
      #: () -> bool
      def pages_flat?
        pages = trend(:resident)
        pages.flat? || (patient? && !pages.rising? && pages.gain(0.5, 1.0) < MB)
      end

      #: () -> bool
      def grew?
        start = readings.fetch(0).resident
        held = trend(*HELD).gain(0.0, 1.0)
        held > [MB, start * 0.02].max || resident_growth > [8 * MB, start * 0.1].max
      end

      # Pages that grow while nothing more is held are fragmentation. Growth of what is held is
      # extrapolated only when no time is left.
      #
      #: () -> bool
      def warming?
        return false if !patient? || (trend(:mapped).rising? && trend(:resident).rising?)
        return trend(:resident).slowing? if HELD.all? { |part| trend(part).flat? }

        return false unless @final && grew?
        return false unless trend(:resident).flat?(0.75) || trend(:resident).slowing?

        held = HELD.map { |part| trend(part) }
        held.all? { |own| own.flat? || own.flat?(0.75) || own.levelling? }
      end
    end
  end
end
