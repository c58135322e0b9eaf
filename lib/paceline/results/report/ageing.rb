# frozen_string_literal: true

module Paceline
  module Report
    # Checks whether a variant's lead or lag lasts as its process gets older. It uses the trend
    # within each round, and the old boots, which were kept running for longer.
    # An age is the number of requests that one worker has served.
    class Ageing
      # The typical times at one age: `own` for the side that may be slowing, and `other`.
      Point = Struct.new(
        :requests, #: Float
        :own, #: Float
        :other, #: Float
        :error #: Float
      )

      class Point
        #: () -> Float
        def lag = own - other

        #: () -> Float
        def ratio = own / other

        # How much this side has lost since it was young, as a share of the other's time. It is
        # zero if both grow by the same amount or factor, or if only the other gets quicker.
        #
        #: (Point) -> Float
        def loss_since(young) = [gap_since(young), 2 * (own - young.own) / young.other].min.to_f

        # The same, whichever side moved. The machine's noise cancels out in this one.
        #
        #: (Point) -> Float
        def gap_since(young) = [ratio - young.ratio, (lag - young.lag) / young.other].min.to_f
      end

      # The smallest loss that counts: between the halves of a round, and in the old boots.
      ROUND_LOSS = 0.01
      LIFE_LOSS = 0.1

      # The loss in the old boots must also exceed this many standard errors.
      ERRORS = 5

      # A lead shrinks steadily if this share of the rounds, and of all pairs of the old boots'
      # points, show it. With fewer points than this, that could be chance.
      STEADY = 0.8
      FEWEST_POINTS = 5

      # A stall is this many times the baseline's slowest request. A single stall must be long.
      STALL_FACTOR = 4
      STALL_MS = 250
      LONE_STALL_MS = 1000

      # @rbs @result: Result
      # @rbs @run: Run::Folder
      # @rbs @variant: Integer
      # @rbs @side: Integer
      # @rbs @own_time_grows: bool?
      # @rbs @halves: Array[Array[Point]]?
      # @rbs @old_points: Array[Point]?

      # `side` is the one that may be slowing: the variant, or the baseline.
      #
      #: (Result, Integer, ?Integer) -> void
      def initialize(result, variant, side = variant)
        @result = result
        @run = result.run
        @variant = variant
        @side = side
      end

      #: () -> bool
      def slows? = own_time_grows? || loses_lead?

      # If this is false and it still slows, that is only known against the other side.
      #
      #: () -> bool
      def own_time_grows?
        known = @own_time_grows
        return known unless known.nil?

        @own_time_grows = slows_in_old_boots? || (slows_in_rounds? && !levels_off?)
      end

      # True if it is the slower of the two from the start.
      #
      #: () -> bool
      def behind?
        young = curve.first
        !young.nil? && young.lag > young.other * margin
      end

      # The age at which it loses its lead or its tie. Beyond `seen`, this is a linear forecast.
      #
      #: () -> Integer?
      def falls_behind
        return if !slows? || behind?

        points = curve
        young = points.fetch(0)
        tolerance = young.other * margin
        edge = (young.lag.abs <= tolerance) ? tolerance : 0.0
        last_ahead = points.rindex { |point| point.lag <= edge }.to_i
        from, to = (last_ahead == points.size - 1) ? points.values_at(0, -1) : points[last_ahead, 2]
        return unless from && to && to.lag > from.lag

        span = to.requests - from.requests
        (from.requests + span * (edge - from.lag) / (to.lag - from.lag)).round
      end

      # The age and the milliseconds of each pause that only the old boot of the variant had.
      #
      #: () -> Array[[Integer, Float]]
      def stalls
        return [] unless old(@variant)

        in_baseline = [*slowest(0).map(&:last), young_longest(0)].max.to_f
        least = [STALL_MS, STALL_FACTOR * in_baseline, 2 * young_longest(@variant)].max.to_f
        found = slowest(@variant).select { |_, milliseconds| milliseconds > least }.sort
        lost = found.sum(0.0, &:last)
        life = @run.head.old_boots.requests * @result.totals.fetch(0).tally.times.mean.to_f
        ((found.size > 1 || lost >= LONE_STALL_MS) && lost > life * margin) ? found : []
      end

      # The age at which requests to the variant's old boot failed, if they did.
      #
      #: () -> Integer?
      def failed_at
        failure = @run.head.old_boot_failure
        failure.requests / workers if failure && failure.variant == @result.names.fetch(@variant)
      end

      # The oldest age that was measured. Nil where ages are not known.
      #
      #: () -> Integer?
      def seen
        parts = @run.measurements(@variant).select { |part| part.ages.any? }
        return if parts.empty?

        ends = parts.map { |part| part.warmup_requests + part.tally.counts[:served].to_i }
        [*ends, *(@run.head.old_boots.requests if old_points.any?)].max.to_i / workers
      end

      # The age up to which nothing spoke against the verdict.
      #
      #: () -> Integer?
      def held
        oldest = seen
        [oldest, falls_behind, stalls.dig(0, 0), failed_at].compact.min if oldest
      end

      private

      #: () -> Float
      def margin = @run.settings.margin

      #: () -> Integer
      def workers = [@result.totals.fetch(@side).observed.workers.to_i, 1].max

      #: (Integer) -> Run::OldBoots::Boot?
      def old(variant) = @run.head.old_boots.of(@result.names.fetch(variant))

      #: (Integer) -> Array[[Integer, Float]]
      def slowest(variant)
        found = old(variant)&.slowest || []
        found.map { |requests, milliseconds| [requests / workers, milliseconds] }
      end

      #: (Integer) -> Float
      def young_longest(variant) = @result.totals.fetch(variant).tally.times.max.to_f

      #: (Array[Run::Age]) -> Array[Point]
      def points(ages)
        found = ages.map do |age|
          times = [age.baseline_ms, age.variant_ms]
          times.reverse! unless @side.zero?
          Point.new(age.requests.fdiv(workers), times.fetch(0), times.fetch(1), age.error)
        end
        (found.all? { |point| point.own.positive? && point.other.positive? }) ? found : []
      end

      # The two halves of each round.
      #
      #: () -> Array[Array[Point]]
      def halves
        @halves ||= @run.measurements(@variant).map { |part| points(part.ages) }.reject(&:empty?)
      end

      #: () -> Array[Point]
      def old_points = (@old_points ||= points(old(@variant)&.ages || []))

      # The points of the old boots if they show the loss, and otherwise those of the rounds.
      #
      #: () -> Array[Point]
      def curve = (slows_in_old_boots? || !own_time_grows?) ? old_points : typical_halves

      #: () -> Array[Point]
      def typical_halves
        halves.transpose.map do |same|
          other = Stats::Summary.median(same.map(&:other))
          lag = Stats::Summary.median(same.map(&:lag))
          Point.new(Stats::Summary.median(same.map(&:requests)), other + lag, other, 0.0)
        end
      end

      # The ratio of the two sides is judged like any verdict. The size of the loss depends on one
      # side's own time, which has the machine's noise in it, so only its median is checked.
      #
      #: () -> bool
      def slows_in_rounds?
        rounds = halves
        losses = rounds.map { |both| both.fetch(1).loss_since(both.fetch(0)) }
        return false if losses.empty? || Stats::Summary.median(losses) < ROUND_LOSS

        early, late = rounds.transpose.map { |same| same.map(&:ratio) }
        trend(early.to_a, late.to_a) == :worse
      end

      # One pair of boots has no interval, so the loss must be large,
      # and must last for the final quarter.
      #
      #: () -> bool
      def slows_in_old_boots?
        young, *later = old_points
        return false unless young

        later.last((later.size / 3.0).floor.clamp(1, 2)).all? do |point|
          point.loss_since(young) > [LIFE_LOSS, ERRORS * Math.hypot(young.error, point.error)].max
        end
      end

      # A busy machine hides a trend in one side's own time, but not in the distance between the
      # two. So a lead that shrinks counts too, unless the other side is shown to get quicker.
      #
      #: () -> bool
      def loses_lead?
        points = old_points
        return false if points.size < FEWEST_POINTS || halves.empty?

        young = points.fetch(0)
        lead = 1 - young.ratio
        return false if lead < margin || points.fetch(-1).gap_since(young) < [lead / 10, 0.01].max

        widens?(points.combination(2).to_a) && widens?(halves) && !other_gets_quicker?
      end

      #: (Array[Array[Point]]) -> bool
      def widens?(pairs)
        pairs.count { |both| both.fetch(1).gap_since(both.fetch(0)) > 0 } >= STEADY * pairs.size
      end

      #: () -> bool
      def other_gets_quicker?
        early, late = halves.transpose.map { |same| same.map(&:other) }
        trend(early.to_a, late.to_a) == :better
      end

      #: (Array[Float], Array[Float]) -> Symbol
      def trend(early, late)
        judge = Stats::Judge.new(confidence: @run.settings.confidence, margin: 0.0, exact: true)
        judge.paired(early, late).outcome
      end

      # True if the old boots lost clearly less than the trend in the rounds predicts.
      #
      #: () -> bool
      def levels_off?
        early, late = typical_halves
        young = old_points.first
        oldest = old_points.last
        return false unless early && late && young && oldest

        life = oldest.requests - young.requests
        forecast = late.loss_since(early) * life / (late.requests - early.requests)
        oldest.ratio - young.ratio + 2 * Math.hypot(young.error, oldest.error) < forecast / 2
      end
    end
  end
end
