# frozen_string_literal: true

module Paceline
  module History
    # One metric, in all or of one endpoint, over the measured commits: its steps and its creep.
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

      # A change within `margin` is none. `alpha` is this track's share of the error rate.
      #
      #: (Hash[String, untyped], margin: Float, alpha: Float) -> void
      def initialize(stored, margin:, alpha:)
        @metric = Metric.fetch(stored.fetch("metric"))
        @endpoint = stored["endpoint"]
        @places = stored.fetch("places")
        @reference_value = stored["reference_value"]
        @levels = Levels.new(stored.fetch("log_ratios"), stored.fetch("errors"), rounds: stored.fetch("rounds"), alpha: alpha)
        @margin = Math.log(1 + margin)
      end

      #: (String) -> String
      def label(noun) = "#{metric.label.sub("request", noun)}#{" of #{endpoint}" if endpoint}"

      # The indexes at which each level starts, and the end of the last.
      #
      #: () -> Array[Integer]
      def edges = (@edges ||= [0, *levels.cuts, places.size])

      # The last commit's own log ratio to the reference, and its standard error. Its level may hide a step that is not yet shown.
      #
      #: () -> [Float, Float]
      def latest = [levels.values.fetch(-1), 1 / Math.sqrt(levels.weights.fetch(-1))]

      # The standard error of a usual commit.
      #
      #: () -> Float
      def noise = 1 / Math.sqrt(Stats::Summary.median(levels.weights))

      #: () -> Array[Change]
      def changes
        @changes ||= begin
          cuts = edges.each_cons(3).map { |from, at, to| Cut.new(levels, from.to_i, at.to_i, to.to_i, @margin) }
          steps, small = cuts.partition.with_index { |cut, index| step?(cut, cuts[[index - 1, 0].max..index + 1].to_a - [cut]) }
          (steps.map { |cut| step(cut) } + creeps(small)).sort_by(&:upto)
        end
      end

      private

      # Noise can make a few large stairs of many small ones. So beside another change in
      # the same direction, a step has to prove that it is one jump.
      #
      #: (Cut, Array[Cut]) -> bool
      def step?(cut, neighbours)
        return false if cut.size.abs < @margin || cut.ramp

        neighbours.none? { |other| other.size.positive? == cut.size.positive? } || cut.sharp?
      end

      #: (Cut) -> Change
      def step(cut)
        range = cut.places
        Change.new(kind: :step, track: self, after: places.fetch(range.begin - 1), upto: places.fetch(range.end),
          likeliest: places.fetch(cut.at), log_ratio: cut.size, error: cut.error)
      end

      # A creep runs from one turning point of the small changes' sum to the next. It takes the margin to make a turn.
      #
      #: (Array[Cut]) -> Array[Change]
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

      #: (Array[Cut]) -> Change
      def creep(cuts)
        first, last = cuts.fetch(0), cuts.fetch(-1)
        steady(cuts, first.from, last.to) ||
          Change.new(kind: :creep, track: self, after: places.fetch((first.ramp || first.places).begin - 1),
            upto: places.fetch((last.ramp || last.places).end), likeliest: nil, log_ratio: cuts.sum(0.0, &:size),
            error: Math.sqrt(1 / levels.mass(first.from, first.at) + 1 / levels.mass(last.at, last.to)))
      end

      # Levels miss what creeps within the first and the last of them. A straight line does not, so it is used if it fits.
      #
      #: (Array[Cut], Integer, Integer) -> Change?
      def steady(cuts, from, to)
        return unless edges.count { |edge| edge > from && edge < to } == cuts.size

        line = Fit.new(levels, from...to) { |index| (index - from).fdiv(to - 1 - from) }
        return if line.gain < cuts.sum(0.0) { |cut| levels.gain(from, cut.at, cut.to) - Cut::EVIDENCE }

        Change.new(kind: :creep, track: self, after: places.fetch(from), upto: places.fetch(to - 1), likeliest: nil,
          log_ratio: line.products / line.squares, error: 1 / Math.sqrt(line.squares))
      end
    end
  end
end
