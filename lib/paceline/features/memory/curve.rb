# frozen_string_literal: true

module Paceline
  module Memory
    # Arithmetic on points, each of which is the requests so far and some bytes.
    module Curve
      # @rbs!
      #   type point = [Float, Float]

      # A step is a jump if it is this many times further from the median than steps usually are.
      JUMP = 8

      class << self
        # The slope from each point to the next.
        #
        #: (Array[point]) -> Array[Float]
        def steps(points)
          (1...points.size).map do |index|
            before = points.fetch(index - 1)
            after = points.fetch(index)
            (after.last - before.last) / (after.first - before.first)
          end
        end

        # The least-squares slope, and its standard error.
        #
        #: (Array[point]) -> [Float, Float]
        def fit(points)
          middle = Stats::Summary.mean(points.map(&:first))
          level = Stats::Summary.mean(points.map(&:last))
          width = points.sum(0.0) { |requests, _| (requests - middle)**2 }
          covariance = points.sum(0.0) { |requests, bytes| (requests - middle) * (bytes - level) }
          slope = covariance / width
          misfit = points.sum(0.0) do |requests, bytes|
            (bytes - level - slope * (requests - middle))**2
          end
          [slope, Math.sqrt(misfit / (points.size - 2) / width)]
        end

        # Replaces each jump, such as that of a table which doubles, with the median step.
        #
        #: (Array[point]) -> Array[point]
        def without_jumps(points)
          all = steps(points)
          usual = Stats::Summary.median(all)
          most = JUMP * Stats::Summary.median(all.map { |step| (step - usual).abs })
          all.each_with_index.with_object(points.first(1)) do |(step, index), smooth|
            requests, bytes = smooth.fetch(-1)
            following = points.fetch(index + 1).first
            slope = ((step - usual).abs > most) ? usual : step
            smooth << [following, bytes + slope * (following - requests)]
          end
        end
      end
    end
  end
end
