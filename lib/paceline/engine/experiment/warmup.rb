# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives all variants the same warm-up, until the times of all have stopped falling.
    class Warmup
      # Requests for each worker before the first check.
      FEWEST = 60

      # Each check comes after this many times the requests of the check before.
      GROWTH = 1.25

      # A variant is warm when its times fall, and its JIT code grows, by less than these shares.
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

      # Returns false if time ran out before all variants were warm.
      #
      #: () -> bool
      def run
        wanted = @requests
        return run_to(wanted) if wanted

        goal = lanes.map { |lane| fewest(lane) }.max.to_i
        # The first check needs an earlier size of the JIT code to compare with.
        lanes.each { |lane| code_level?(lane) } if run_to((goal / GROWTH).ceil)
        while run_to(goal)
          return true if warm?

          goal = (done * GROWTH).ceil
        end
        false
      end

      # Up to a quarter more, so that timing starts at another point of the GC's
      # cycle in each round.
      #
      #: (Random) -> void
      def run_extra(random)
        slices = @lockstep.count(:warmup) * random.rand / 4
        slices.round.times { @lockstep.step(:warmup) }
      end

      private

      #: () -> Array[Lane]
      def lanes = @lockstep.lanes

      # Every lane is checked each time, because `code_level?` remembers the size that it saw.
      #
      #: () -> bool
      def warm?
        level = lanes.map { |lane| code_level?(lane) && times_level?(lane) }
        level.all? && @lockstep.idle_wait.steady?
      end

      #: () -> Integer
      def done = lanes.map { |lane| lane.warmup.size }.min.to_i

      #: (Integer) -> bool
      def run_to(requests)
        @lockstep.step(:warmup) while done < requests && Clock.now < @deadline
        done >= requests
      end

      #: (Lane) -> Integer
      def fewest(lane)
        seen = lane.observe
        seen.warmup || fewest_for_app(seen)
      end

      #: (Observation) -> Integer
      def fewest_for_app(seen)
        workers = seen.facts["workers"] || 1 #: Integer
        jit = seen.facts["jit"] != "off"
        compiles_late = jit && Gem::Version.new(seen.facts["ruby"]) >= Gem::Version.new("3.3")
        (compiles_late ? Plan::Settings::JIT_WARMUP : FEWEST) * workers
      end

      #: (Lane) -> bool
      def code_level?(lane)
        before = @code[lane].to_i
        @code[lane] = lane.observe.counters["jit_bytes"].to_i
        @code.fetch(lane) <= before * (1 + CODE_GROWTH)
      end

      # Compares the last third of the warm-up with the middle third. It goes endpoint by
      # endpoint, so that the mix of requests does not matter.
      #
      #: (Lane) -> bool
      def times_level?(lane)
        third = lane.warmup.size / 3
        earlier = medians(lane.warmup[third, third].to_a)
        later = medians(lane.warmup.last(third))
        endpoints = lane.warmup.last(third).map(&:first)
        endpoints.select! { |endpoint| earlier.key?(endpoint) }
        endpoints.sum(0.0) { |endpoint| later.fetch(endpoint) } >=
          endpoints.sum(0.0) { |endpoint| earlier.fetch(endpoint) } * (1 - DRIFT)
      end

      #: (Array[[Integer, Float]]) -> Hash[Integer, Float]
      def medians(times)
        times.group_by(&:first).transform_values { |same| Stats::Summary.median(same.map(&:last)) }
      end
    end
  end
end
