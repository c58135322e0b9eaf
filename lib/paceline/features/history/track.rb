# frozen_string_literal: true

module Paceline
  module History
    # The steps and the creep of one metric over the measured commits, in all or for one endpoint.
    class Track
      attr_reader :metric #: Metric
      attr_reader :endpoint #: String?

      # For each value, the place of its commit in the branch.
      attr_reader :places #: Array[Integer]

      attr_reader :levels #: Levels
      attr_reader :reference_value #: Float?

      # @rbs @margin: Float
      # @rbs @edges: Array[Integer]?
      # @rbs @changes: Array[Change]?

      # A change within `margin` is not reported. `alpha` is this track's share of the error rate.
      #
      #: (StoredTimeline::Track, margin: Float, alpha: Float) -> void
      def initialize(stored, margin:, alpha:)
        @metric = stored.metric
        @endpoint = stored.endpoint
        @places = stored.places
        @reference_value = stored.reference_value
        @levels = Levels.new(stored.log_ratios, stored.errors, rounds: stored.rounds, alpha: alpha)
        @margin = Math.log(1 + margin)
      end

      #: (String) -> String
      def label(noun) = metric.label_for(noun, endpoint)

      # The indexes at which each level starts, and the end of the last.
      #
      #: () -> Array[Integer]
      def edges = (@edges ||= [0, *levels.cuts, places.size])

      # The last commit's own log ratio to the reference, and its standard error. The mean of its
      # level could hide a recent step.
      #
      #: () -> [Float, Float]
      def latest = [levels.values.fetch(-1), 1 / Math.sqrt(levels.weights.fetch(-1))]

      # The 95% interval of the relative change, for a log ratio with this standard error.
      #
      #: (Float, Float) -> Cell::Interval
      def interval(log_ratio, error)
        radius = levels.reach * error
        Cell::Interval.new(Math.exp(log_ratio - radius) - 1, Math.exp(log_ratio + radius) - 1)
      end

      # The standard error of a usual commit.
      #
      #: () -> Float
      def noise = 1 / Math.sqrt(Stats::Summary.median(levels.weights))

      #: () -> Array[Change]
      def changes
        @changes ||= begin
          cuts = edges.each_cons(3).map do |from, at, to|
            Boundary.new(levels, from.to_i, at.to_i, to.to_i, @margin)
          end
          steps, small = cuts.partition.with_index do |cut, index|
            step?(cut, cuts[[index - 1, 0].max..index + 1].to_a - [cut])
          end
          (steps.map { |cut| step(cut) } + creeps(small)).sort_by(&:upto)
        end
      end

      private

      # Noise can make a few large stairs of many small ones. So beside another change in
      # the same direction, a step has to prove that it is one jump.
      #
      #: (Boundary, Array[Boundary]) -> bool
      def step?(cut, neighbours)
        return false if cut.size.abs < @margin || cut.ramp

        neighbours.none? { |other| other.size.positive? == cut.size.positive? } || cut.sharp?
      end

      #: (Boundary) -> Change
      def step(cut)
        range = cut.places
        Change.new(kind: :step, track: self, after: places.fetch(range.begin - 1),
          upto: places.fetch(range.end), likeliest: places.fetch(cut.at),
          log_ratio: cut.size, error: cut.error)
      end

      # A creep runs from one turning point of the small changes' sum to the next. Only a move as
      # large as the margin counts as a turn.
      #
      #: (Array[Boundary]) -> Array[Change]
      def creeps(cuts)
        sums = cuts.each_with_object([0.0]) { |cut, found| found << found.fetch(-1) + cut.size }
        legs = [] #: Array[[Integer, Integer]]
        start = 0
        sums.each_with_index do |sum, index|
          from, to = legs.last
          turn = (start..index).max_by { |earlier| (sum - sums.fetch(earlier)).abs }.to_i
          if from && to && (sum - sums.fetch(to)) * (sums.fetch(to) - sums.fetch(from)) > 0
            legs[-1] = [from, start = index]
          elsif turn < index && (sum - sums.fetch(turn)).abs >= @margin
            legs << [turn, start = index]
          end
        end
        legs.map { |from, to| creep(cuts[from...to].to_a) }
      end

      #: (Array[Boundary]) -> Change
      def creep(cuts)
        first = cuts.fetch(0)
        last = cuts.fetch(-1)
        line = straight_line(cuts, first.from, last.to)
        return line if line

        variance = 1 / levels.mass(first.from, first.at) + 1 / levels.mass(last.at, last.to)
        Change.new(kind: :creep, track: self, likeliest: nil,
          after: places.fetch((first.ramp || first.places).begin - 1),
          upto: places.fetch((last.ramp || last.places).end),
          log_ratio: cuts.sum(0.0, &:size), error: Math.sqrt(variance))
      end

      # Levels miss the creep within the first and the last level, so a line is used if it fits.
      #
      #: (Array[Boundary], Integer, Integer) -> Change?
      def straight_line(cuts, from, to)
        return unless edges.count { |edge| edge > from && edge < to } == cuts.size

        line = LeastSquares.new(levels, from...to) { |index| (index - from).fdiv(to - 1 - from) }
        needed = cuts.sum(0.0) { |cut| levels.gain(from, cut.at, cut.to) - Boundary::EVIDENCE }
        return if line.gain < needed

        Change.new(kind: :creep, track: self, likeliest: nil,
          after: places.fetch(from), upto: places.fetch(to - 1),
          log_ratio: line.products / line.squares, error: 1 / Math.sqrt(line.squares))
      end
    end
  end
end
