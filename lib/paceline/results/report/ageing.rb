# frozen_string_literal: true

module Paceline
  module Report
    # Whether a variant's lead or lag lasts as its process gets older: by the trend within
    # the rounds, and by the boots that were kept up. All ages are requests for each worker.
    class Ageing
      # The typical times at one age: of the side that may be slowing, and of the other.
      Point = Struct.new(
        :requests, #: Float
        :own, #: Float
        :other, #: Float
        :error #: Float
      )

      # One age of a pair of processes.
      class Point
        #: () -> Float
        def lag = own - other

        # How much this side has lost since then, as a share of the other's time. Where both grow
        # alike, by an amount or by a factor, or where only the other gets quicker, that is nothing.
        #
        #: (Point) -> Float
        def loss_since(young)
          [own / other - young.own / young.other, (lag - young.lag) / young.other, 2 * (own - young.own) / young.other].min.to_f
        end
      end

      # The least loss from the first half of a round to the second, and over the life of the old boots.
      ROUND_LOSS = 0.01
      LIFE_LOSS = 0.1
      ERRORS = 5

      # A stall is this many times the baseline's slowest request. One alone must be long.
      STALL_FACTOR = 4
      STALL_MS = 250
      LONE_STALL_MS = 1000

      # @rbs @result: Result
      # @rbs @run: Run::Folder
      # @rbs @variant: Integer
      # @rbs @side: Integer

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
      def slows? = slows_in_old_boots? || (slows_in_rounds? && !levels_off?)

      # Whether it is the slower of the two from the start.
      #
      #: () -> bool
      def behind? = curve.first&.then { |young| young.lag > young.other * @run.settings.margin } || false

      # The age at which it loses its lead, or its tie. Past `seen`, that is a straight line's forecast.
      #
      #: () -> Integer?
      def falls_behind
        return if !slows? || behind?

        points = curve
        edge = points.fetch(0).lag.abs <= points.fetch(0).other * margin ? points.fetch(0).other * margin : 0.0
        last_ahead = points.rindex { |point| point.lag <= edge }.to_i
        from, to = (last_ahead == points.size - 1) ? points.values_at(0, -1) : points[last_ahead, 2]
        return unless from && to && to.lag > from.lag

        (from.requests + (to.requests - from.requests) * (edge - from.lag) / (to.lag - from.lag)).round
      end

      # The age and the milliseconds of each pause that only the old boot of the variant had.
      #
      #: () -> Array[[Integer, Float]]
      def stalls
        return [] unless old(@variant)

        bar = [STALL_MS, STALL_FACTOR * slowest(0).map(&:last).push(young_longest(0)).max.to_f, 2 * young_longest(@variant)].max.to_f
        found = slowest(@variant).select { |_, milliseconds| milliseconds > bar }.sort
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

      # Up to which age nothing spoke against the verdict.
      #
      #: () -> Integer?
      def held = seen&.then { |oldest| [oldest, falls_behind, stalls.dig(0, 0), failed_at].compact.min }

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
      def halves = @run.measurements(@variant).map { |part| points(part.ages) }.reject(&:empty?)

      #: () -> Array[Point]
      def old_points = points(old(@variant)&.ages || [])

      # The old boots' life where that shows the loss, and otherwise the rounds' halves.
      #
      #: () -> Array[Point]
      def curve = slows_in_old_boots? ? old_points : typical_halves

      #: () -> Array[Point]
      def typical_halves
        halves.transpose.map do |same|
          other = Stats::Summary.median(same.map(&:other))
          Point.new(Stats::Summary.median(same.map(&:requests)), other + Stats::Summary.median(same.map(&:lag)), other, 0.0)
        end
      end

      # The rounds are judged as for any verdict, by the ratio of the two sides. The machine's
      # noise is in a side's own time, so of that only the typical round is asked.
      #
      #: () -> bool
      def slows_in_rounds?
        rounds = halves
        return false if rounds.empty? || Stats::Summary.median(rounds.map { |both| both.fetch(1).loss_since(both.fetch(0)) }) < ROUND_LOSS

        early, late = rounds.transpose.map { |same| same.map { |point| point.own / point.other } }
        judge = Stats::Judge.new(confidence: @run.settings.confidence, margin: 0.0, exact: true)
        judge.paired(early.to_a, late.to_a).outcome == :worse
      end

      # One pair of boots has no interval, so the loss must be large, and last for the final quarter.
      #
      #: () -> bool
      def slows_in_old_boots?
        young, *later = old_points
        return false unless young

        later.last((later.size / 3.0).floor.clamp(1, 2)).all? do |point|
          point.loss_since(young) > [LIFE_LOSS, ERRORS * Math.hypot(young.error, point.error)].max
        end
      end

      # Whether the old boots are clearly short of what the rounds' trend would have made of them.
      #
      #: () -> bool
      def levels_off?
        early, late = typical_halves
        young = old_points.first
        oldest = old_points.last
        return false unless early && late && young && oldest

        forecast = late.loss_since(early) * (oldest.requests - young.requests) / (late.requests - early.requests)
        (oldest.own / oldest.other - young.own / young.other) + 2 * Math.hypot(young.error, oldest.error) < forecast / 2
      end
    end
  end
end
