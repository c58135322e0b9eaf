# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives all variants the same warm-up, until their times and their difference have settled.
    # If they may share a core, it also holds the trial of that.
    class Warmup
      # Requests for each worker before the first check.
      FEWEST = 60

      # Each check comes after this many times the requests of the check before.
      GROWTH = 1.25

      # A variant is warm when its times fall, and its JIT code grows, by less than these shares.
      DRIFT = 0.03
      CODE_GROWTH = 0.05

      # A difference that keeps moving, as with a variant that ages, or a trial that wants more,
      # makes the warm-up at most this many times its least length.
      PATIENCE = 3

      # After a failed trial, the variants take at least this many slices by turns, and at most
      # enough for the IdleWait to grow to its end.
      BY_TURNS = (2 * IdleWait::SLICES..9 * IdleWait::SLICES) #: Range[Integer]

      # @rbs @lockstep: Lockstep
      # @rbs @seconds: Float
      # @rbs @least: Integer
      # @rbs @requests: Integer?
      # @rbs @deadline: Float
      # @rbs @code: Hash[Lane, Integer]

      # `requests` is the number that the user asked for; otherwise `seconds` is the limit.
      #
      #: (Lockstep, Integer?, Float) -> void
      def initialize(lockstep, requests, seconds)
        @lockstep = lockstep
        @requests = requests
        @seconds = requests ? Float::INFINITY : seconds
        @code = {}
      end

      # Returns false if time ran out before all variants were warm.
      #
      #: () -> bool
      def run
        goal = @least = @requests || lanes.map { |lane| fewest(lane) }.max.to_i
        began = Clock.now
        open_trial(began + @seconds / 3)
        @deadline = began + @seconds
        return run_to(goal) if @requests

        # The first check needs an earlier size of the JIT code to compare with.
        lanes.each { |lane| code_level?(lane) } if run_to((goal / GROWTH).ceil)
        while run_to(goal)
          return true if warm?

          goal = (done * GROWTH).ceil
        end
        false
      end

      # Shows how the variants behave by turns, after a trial has spoken against sharing a core.
      #
      #: () -> void
      def run_by_turns
        @lockstep.idle_wait.mark
        deadline = Clock.now + @seconds / 3
        BY_TURNS.end.times do |count|
          break if Clock.now > deadline || (count >= BY_TURNS.begin && @lockstep.idle_wait.steady?)

          @lockstep.step(:warmup)
        end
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

      # The first third runs on any cores.
      #
      #: (Float) -> void
      def open_trial(deadline)
        shared = @lockstep.shared_core
        return unless shared

        @deadline = deadline
        run_to(@least / 3)
        shared.begin_trial
      end

      # Every lane is checked each time, because `code_level?` remembers the size that it saw.
      #
      #: () -> bool
      def warm?
        level = lanes.map { |lane| code_level?(lane) && times_level?(lane) }
        return false unless level.all? && @lockstep.idle_wait.steady?
        return true if done >= PATIENCE * @least

        shared = @lockstep.shared_core
        shared.nil? || (shared.trial.complete? && differences_level?(shared.costs))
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

      # Compares the last third of the warm-up with the middle third, endpoint by endpoint.
      # On a shared core the variants' difference is checked too, and much more exactly. There,
      # a fall that noise explains is no reason to go on.
      #
      #: (Lane) -> bool
      def times_level?(lane)
        third = lane.warmup.size / 3
        earlier = lane.warmup[third, third].to_a.group_by(&:first)
        kinds = lane.warmup.last(third).group_by(&:first).map do |endpoint, times|
          [logs(earlier[endpoint].to_a), logs(times)]
        end #: Array[[Array[Float], Array[Float]]]
        change = Stats::Contrast.new(kinds)
        change.difference + (@lockstep.shared_core ? 2 * change.error : 0.0) > -DRIFT
      end

      # Compares each variant's ratio to the baseline in the two halves of these slices. It takes
      # medians, so that a GC in one of them does not count.
      #
      #: (Array[Array[Float]]) -> bool
      def differences_level?(costs)
        baseline, *others = costs.transpose
        others.all? do |own|
          ratios = own.zip(baseline.to_a).map { |after, before| log(after) - log(before.to_f) }
          half = (ratios.size + 1) / 2
          early, late = [ratios.first(half), ratios.last(half)].map { Stats::Summary.median(_1) }
          error = Stats::Summary.usual_spread(ratios) * Math.sqrt(Math::PI / half)
          (late.to_f - early.to_f).abs - 2 * error < DRIFT / 3
        end
      end

      #: (Array[[Integer, Float]]) -> Array[Float]
      def logs(times) = times.map { |_, seconds| log(seconds) }

      #: (Float) -> Float
      def log(seconds) = Math.log(seconds + 1e-9)
    end
  end
end
