# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives all variants the same warm-up, until the last has levelled off.
    class Warmup
      # Requests for each worker before the first look.
      FEWEST = 60

      # Each look comes after this much more work than the last.
      GROWTH = 1.25

      # Level means: times fell by less than this, and machine code grew by less than that.
      DRIFT = 0.03
      CODE_GROWTH = 0.05

      # @rbs @lockstep: Lockstep
      # @rbs @requests: Integer?
      # @rbs @deadline: Float
      # @rbs @code: Hash[Lane, Integer]

      # `requests` is the number that the user asked for; otherwise `seconds` is the limit.
      #
      #: (Lockstep, Integer?, Float) -> void
      def initialize(lockstep, requests, seconds)
        @lockstep = lockstep
        @requests = requests
        @deadline = requests ? Float::INFINITY : Clock.now + seconds
        @code = {}
      end

      # Whether it ended because it was done, not because time ran out.
      #
      #: () -> bool
      def run
        wanted = @requests
        return run_to(wanted) if wanted

        goal = @lockstep.lanes.map { |lane| fewest(lane) }.max.to_i
        run_to((goal / GROWTH).ceil) && @lockstep.lanes.each { |lane| code_level?(lane) }
        while run_to(goal)
          return true if @lockstep.lanes.map { |lane| code_level?(lane) & times_level?(lane) }.all? && @lockstep.quiet.steady?

          goal = (done * GROWTH).ceil
        end
        false
      end

      # Up to a quarter more, so that timing starts at another point of the GC's
      # cycle in each round.
      #
      #: (Random) -> void
      def run_extra(random)
        (@lockstep.count(:warmup) * random.rand / 4).round.times { @lockstep.step(:warmup) }
      end

      private

      #: () -> Integer
      def done = @lockstep.lanes.map { |lane| lane.warmup.size }.min.to_i

      #: (Integer) -> bool
      def run_to(requests)
        @lockstep.step(:warmup) while done < requests && Clock.now < @deadline
        done >= requests
      end

      #: (Lane) -> Integer
      def fewest(lane)
        seen = lane.observe
        seen.warmup&.then { |samples| return samples }
        facts = seen.facts
        workers = facts["workers"] || 1 #: Integer
        slow_start = facts["jit"] != "off" && Gem::Version.new(facts["ruby"]) >= Gem::Version.new("3.3")
        (slow_start ? Plan::Settings::JIT_WARMUP : FEWEST) * workers
      end

      #: (Lane) -> bool
      def code_level?(lane)
        before = @code[lane].to_i
        (@code[lane] = lane.observe.counters["jit_bytes"].to_i) <= before * (1 + CODE_GROWTH)
      end

      # The last third against the middle third, endpoint by endpoint, so that the
      # mix of requests does not matter.
      #
      #: (Lane) -> bool
      def times_level?(lane)
        third = lane.warmup.size / 3
        earlier = medians(lane.warmup[third, third].to_a)
        later = medians(lane.warmup.last(third))
        endpoints = lane.warmup.last(third).map(&:first).select { |endpoint| earlier.key?(endpoint) }
        endpoints.sum(0.0) { |endpoint| later.fetch(endpoint) } >=
          endpoints.sum(0.0) { |endpoint| earlier.fetch(endpoint) } * (1 - DRIFT)
      end

      #: (Array[[Integer, Float]]) -> Hash[Integer, Float]
      def medians(times) = times.group_by(&:first).transform_values { |same| Stats::Summary.median(same.map(&:last)) }
    end
  end
end
