# frozen_string_literal: true

module Paceline
  module Experiment
    # Gives a slice to all variants at once, on one core. A core's speed changes even within a
    # request, and processes that share it see the same speed. Their times leave out the wait for
    # the core. docs/method.md explains this.
    #
    # It has three stages: the opening of the warm-up on any cores, a trial on the one core, and,
    # if the trial finds no objection, the timed slices. An endpoint that the trial has not cleared
    # still goes by turns, on the same clock.
    class SharedCore
      # More variants than this push too much of each other out of the caches.
      MOST_VARIANTS = 8

      # A shorter warm-up has no room for the trial.
      SHORTEST_WARMUP = 60

      # A variant keeps the core for this share of a typical slice, and for these seconds at most.
      # Shorter turns cost more cache misses, and longer ones cancel less noise.
      TURN_SHARE = 0.125
      LONGEST_TURN = 0.02
      SHORTEST_TURN = 0.001

      attr_reader :core #: Integer
      attr_writer :seat #: Seat
      attr_reader :trial #: SharingTrial

      # For each shared slice of the trial, in order, the seconds that it took in each variant.
      attr_reader :costs #: Array[Array[Float]]

      # @rbs @lanes: Array[Lane]
      # @rbs @database_shares: Hash[Integer?, Array[Float]]
      # @rbs @crew: Crew
      # @rbs @stage: :opening | :trial | :timed
      # @rbs @correction: SharingCorrection
      # @rbs @pinned: bool

      # Whether a trial is worth making.
      #
      #: (Array[Subject], Plan::Settings, Symbol) -> bool
      def self.possible?(subjects, settings, kind)
        return false if kind != :timed || settings.by_turns? || settings.concurrent?
        return false if (settings.warmup || SHORTEST_WARMUP) < SHORTEST_WARMUP

        subjects.size.between?(2, MOST_VARIANTS) && subjects.all?(&:core_clock?)
      end

      #: (Array[Lane], Integer, Seat, Integer) -> void
      def initialize(lanes, core, seat, seed)
        @lanes = lanes
        @core = core
        @seat = seat
        @costs = []
        @crew = Crew.new(lanes)
        @trial = SharingTrial.new(lanes.size, Seed.random(seed, "trial"))
        @stage = :opening
        lanes.each { |lane| lane.use_core_clock(true) }
      end

      # Runs this slice, and the next ones if the trial wants a long turn. Returns the efforts of
      # each, in the order of the lanes.
      #
      #: (Array[Lane], Load::Slice, Float) -> Array[Array[Effort]]
      def perform(order, slice, quiet)
        endpoint = next_endpoint(slice)
        return long_turns(order, slice, quiet) if @stage == :trial && !trial.share_next?(endpoint)

        shared = @stage != :timed || @database_shares.key?(endpoint)
        efforts = shared ? run(order, slice, quiet) : run_by_turns(order, slice, quiet)
        efforts = @lanes.map { |lane| efforts.fetch(order.index(lane).to_i) }
        if @stage != :timed
          trial.add(endpoint, efforts, (@stage == :trial) ? :shared : :earlier)
          costs << efforts.map(&:seconds) if @stage == :trial
        elsif shared
          @correction.apply(efforts, @database_shares.fetch(endpoint))
        end
        [record(efforts, slice)]
      end

      #: () -> void
      def begin_trial
        @stage = :trial
        pin
      end

      # Ends the trial. Returns why the variants must take turns, or nil if they need not.
      #
      #: (IdleWait) -> Symbol?
      def conclude(idle_wait)
        objection = @pinned ? trial.objection(idle_wait.seconds) : :not_pinned
        return objection if objection

        @correction = SharingCorrection.new(trial.inflation)
        @database_shares = trial.cleared.transform_values(&:database_shares)
        @stage = :timed
        nil
      end

      # The threads that send the requests go to the core too. A server then stands still while
      # its clock is read.
      #
      #: () -> void
      def pin
        turn = (trial.typical_seconds * TURN_SHARE).clamp(SHORTEST_TURN, LONGEST_TURN)
        Sandbox::Cores.turn_length(pids, turn)
        @crew.map(@lanes) { Sandbox::Cores.pin_thread(0, [core]) }
        @pinned = Sandbox::Cores.pin(pids, [core])
      end

      # Makes the variants ready to take turns.
      #
      #: () -> void
      def give_up
        stop
        Sandbox::Cores.turn_length(pids, nil)
        Sandbox::Cores.pin(pids, Sandbox::Cores.allowed)
        @lanes.each { |lane| lane.use_core_clock(false) }
      end

      #: () -> void
      def stop = @crew.stop

      private

      #: () -> Array[Integer]
      def pids = @lanes.flat_map { |lane| lane.subject.pids }

      #: (Load::Slice) -> Integer?
      def next_endpoint(slice) = @lanes.fetch(0).subject.next_endpoint(slice)

      #: (Array[Effort], Load::Slice) -> Array[Effort]
      def record(efforts, slice)
        efforts.each_with_index { |effort, index| @lanes.fetch(index).record(effort, slice) }
      end

      # Each variant runs several slices in a row, as it would if it had the machine to itself.
      #
      #: (Array[Lane], Load::Slice, Float) -> Array[Array[Effort]]
      def long_turns(order, first, quiet)
        slices = Array.new(trial.turn_length) { |ahead| first.later(ahead) }
        endpoints = [] #: Array[Integer?]
        turns = Lockstep.take_turns(@lanes, order, slices) do |lane, slice|
          endpoints << next_endpoint(slice) if lane == @lanes.first
          run([lane], slice, quiet).fetch(0)
        end
        turns.each_with_index do |efforts, ahead|
          cold = ahead.zero? && slices.size > 1
          trial.add(endpoints.fetch(ahead), efforts, cold ? :cold : :alone)
          record(efforts, slices.fetch(ahead))
        end
      end

      # The rounds beside this one might queue for the same thing, so timed turns exclude theirs.
      #
      #: (Array[Lane], Load::Slice, Float) -> Array[Effort]
      def run_by_turns(order, slice, quiet)
        @seat.one_at_a_time { order.flat_map { |lane| run([lane], slice, quiet) } }
      end

      # On a shared core, only the CPU time tells how much work came after a response.
      #
      #: (Array[Lane], Load::Slice, Float) -> Array[Effort]
      def run(lanes, slice, quiet)
        efforts = @crew.map(lanes) { |lane| lane.drive(slice) }
        efforts.each_with_index do |effort, index|
          lanes.fetch(index).settle(effort, quiet)
          effort.tail = effort.later_cpu if lanes.size > 1
        end
      end
    end
  end
end
