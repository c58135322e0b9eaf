# frozen_string_literal: true

module Paceline
  module Experiment
    # Shows how variants age. A round measures only young processes, so the boots of the first
    # round keep running, and get a short turn for each round. They are a check on the result,
    # and are not part of any interval.
    class OldBoots
      # A turn's length for each round, as a share of the round's timed slices. A round of
      # automatic length gives at least these seconds, unless that is more than half of it.
      SHARE = 0.25
      LEAST_SECONDS = 1.25

      # Fewer rounds give no verdict to check. With more variants, the losers drop out.
      FEWEST_ROUNDS = 4
      MOST_VARIANTS = 3

      # Their life is split into at most `PARTS` parts, of at least `PART_SLICES` slices each.
      PARTS = 8
      PART_SLICES = 25

      # How many of the slowest requests are stored.
      STALLS = 5

      # Spares, which replace the run's own subjects in the first round.
      attr_reader :subjects #: Array[Subject]

      # The rounds for which they owe no turn.
      attr_writer :rounds_seen #: Integer

      # @rbs @writer: Run::Writer
      # @rbs @progress: Progress
      # @rbs @deadline: Float
      # @rbs @lockstep: Lockstep?
      # @rbs @pinning: Pinning?
      # @rbs @size_mb: Float
      # @rbs @least_seconds: Float
      # @rbs @offered: bool

      # Nil if the run has no use for them, or a subject has no spare.
      #
      #: (Array[Subject], Plan::Settings, Run::Writer, Progress) -> OldBoots?
      def self.for(subjects, settings, writer, progress)
        return unless settings.old_boots? && !settings.at_once
        return if (settings.rounds || FEWEST_ROUNDS) < FEWEST_ROUNDS
        return unless subjects.size.between?(2, MOST_VARIANTS)

        spares = subjects.filter_map(&:spare)
        old = new(spares, settings, writer, progress)
        return old if spares.size == subjects.size

        old.stop
        nil
      end

      #: (Array[Subject], Plan::Settings, Run::Writer, Progress) -> void
      def initialize(subjects, settings, writer, progress)
        @subjects = subjects
        @writer = writer
        @progress = progress
        @deadline = settings.rounds ? Float::INFINITY : Clock.now + settings.budget
        @size_mb = 0.0
        @least_seconds = settings.round_time ? 0.0 : LEAST_SECONDS
        @rounds_seen = 0
        @offered = false
      end

      # True until its subjects have been through their round.
      #
      #: () -> bool
      def waiting? = !@offered

      #: () -> bool
      def running? = !@lockstep.nil?

      # Takes over a group that has finished its round, and returns true if it did.
      # It refuses boots that work between their turns, as they would disturb later rounds.
      #
      #: (Lockstep, Pinning?) -> bool
      def keep(lockstep, pinning)
        @offered = true
        lanes = lockstep.lanes
        @size_mb = lanes.sum(0.0) { |lane| lane.observation.memory_mb || Round::GUESSED_MB }
        return false unless lanes.size == subjects.size && lanes.all? { |lane| rests?(lane) }
        return false unless enough_memory? && subjects.all?(&:room_for_another?)

        lanes.each(&:close_log)
        @lockstep = lockstep
        @pinning = pinning
        true
      end

      # Takes a turn for each of the run's `rounds` that has had none. Boots that share a core can
      # do that while other rounds run.
      #
      #: (Array[Run::Round], Seat) -> void
      def take_turn(rounds, seat)
        lockstep = @lockstep
        return stop unless lockstep && enough_memory?

        seconds = rounds.drop(@rounds_seen).sum(0.0) { |round| turn_seconds(round) }
        @rounds_seen = rounds.size
        seat.wait_until_alone unless lockstep.shared_core
        return if seconds.zero? || Clock.now + seconds * subjects.size > @deadline

        lockstep.shared_core&.seat = seat
        (lockstep.shared_core || @pinning)&.pin
        lockstep.run_for(seconds)
        store(lockstep.timings)
      rescue Error => error
        store_failure(error, @lockstep&.timings&.requests.to_i)
        stop
      ensure
        @pinning&.release
      end

      # Nothing runs beside the last turn, so it is only half of what is owed.
      #
      #: (Array[Run::Round]) -> void
      def take_last_turn(rounds)
        @progress.phase("checking older processes")
        @rounds_seen += (rounds.size - @rounds_seen) / 2
        take_turn(rounds, Seat.new)
      end

      #: () -> void
      def stop
        @lockstep&.shared_core&.stop
        @lockstep = nil
        subjects.each(&:stop)
        subjects.each(&:discard)
        subjects.clear
      end

      private

      #: (Run::Round) -> Float
      def turn_seconds(round)
        measured = Stats::Summary.mean(round.measurements.map { |part| part.wall_s + part.tail_s })
        least = [@least_seconds, measured / 2].min
        [SHARE * measured, least].max
      end

      #: (Lane) -> bool
      def rests?(lane)
        return false if lane.observation.restless

        lane.totals.resting_cpu_s <= lane.totals.wall_s * IdleWait::TOLERATED
      end

      # The next round needs as much memory again, and these processes may grow.
      #
      #: () -> bool
      def enough_memory? = (Host::Memory.available_mb || 0.0) >= 2 * Round::HEADROOM * @size_mb

      # The rounds are complete without the old boots, so a failure is only a warning.
      #
      #: (Error, Integer) -> void
      def store_failure(error, requests)
        @writer.amend("old_boot_failure" => {"variant" => error.variant, "requests" => requests})
        message = "The boots that were kept up from the first round failed after " \
          "#{Figures.count(requests, "request")}, and were stopped: " \
          "#{error.message.lines.first&.chomp}"
        @writer.note([["old_boot_failed", message]])
      end

      # A resumed run keeps the record of the boots that lived longer.
      #
      #: (Timings) -> void
      def store(timings)
        return if timings.requests < @writer.head.old_boots.requests

        parts = (timings.size / PART_SLICES).clamp(2, PARTS)
        variants = subjects.each_with_index.map do |subject, index|
          ages = index.zero? ? [] : timings.ages(index, parts) #: Array[Hash[String, Numeric]]
          {"name" => subject.name, "ages" => ages, "slowest" => timings.slowest(index, STALLS)}
        end
        @writer.amend("old_boots" => {"requests" => timings.requests, "variants" => variants})
      end
    end
  end
end
