# frozen_string_literal: true

module Paceline
  module Experiment
    # Every round is a young process. So the boots of a run's first round stay up, and get
    # a short turn after each round. They are a check, and no part of any interval.
    class OldBoots
      # A turn's length, as a share of the round's timed slices.
      SHARE = 0.25

      # Fewer rounds give no verdict to check, and from more variants the losers drop out.
      FEWEST_ROUNDS = 4
      MOST_VARIANTS = 3

      # Their life is judged in up to so many parts, of at least so many slices.
      PARTS = 8
      PART_SLICES = 25
      STALLS = 5

      # They take the place of the run's own subjects in that first round.
      attr_reader :subjects #: Array[Subject]

      # @rbs @writer: Run::Writer
      # @rbs @progress: Progress
      # @rbs @deadline: Float
      # @rbs @lockstep: Lockstep?
      # @rbs @pinning: Pinning?
      # @rbs @size_mb: Float

      # Nil where the run has no use for them, or a subject has no spare.
      #
      #: (Array[Subject], Plan::Settings, Run::Writer, Progress) -> OldBoots?
      def self.for(subjects, settings, writer, progress)
        return unless settings.old_boots? && !settings.at_once && (settings.rounds || FEWEST_ROUNDS) >= FEWEST_ROUNDS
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
      end

      # Takes over a group that has finished its round, given what that recorded, and tells
      # whether it did. Boots that work between their turns would disturb the later rounds.
      #
      #: (Lockstep, Pinning?, Array[Hash[String, untyped]]) -> bool
      def keep(lockstep, pinning, records)
        @size_mb = records.sum(0.0) { |record| record["memory_mb"] || Round::GUESSED_MB }
        return false unless records.size == subjects.size && records.all? { |record| calm?(record) }
        return false unless memory? && subjects.all?(&:room_for_another?)

        lockstep.lanes.each(&:close_log)
        @lockstep = lockstep
        @pinning = pinning
        true
      end

      # After that round.
      #
      #: (Run::Round) -> void
      def take_turn(round)
        lockstep = @lockstep
        return stop unless lockstep && memory?

        seconds = SHARE * Stats::Summary.mean(round.measurements.map { |part| part["wall_s"] + part["tail_s"] })
        return if Clock.now + seconds * subjects.size > @deadline

        @progress.phase("checking older processes")
        @pinning&.pin
        lockstep.run_for(seconds)
        store(lockstep.timings)
      rescue Error => error
        store_failure(error, @lockstep&.timings&.requests.to_i)
        stop
      ensure
        @pinning&.release
      end

      #: () -> void
      def stop
        @lockstep = nil
        subjects.each(&:stop).each(&:discard).clear
      end

      private

      #: (Hash[String, untyped]) -> bool
      def calm?(record) = !record["restless"] && record["resting_cpu_s"].to_f <= record["wall_s"].to_f * Quiet::TOLERATED

      # The next round needs its own, and these may grow.
      #
      #: () -> bool
      def memory? = (Host::Memory.available_mb || 0.0) >= 2 * Round::HEADROOM * @size_mb

      # The rounds are whole without them, so the run goes on.
      #
      #: (Error, Integer) -> void
      def store_failure(error, requests)
        @writer.amend("old_boot_failure" => {"variant" => error.variant, "requests" => requests})
        @writer.note([["old_boot_failed", "The boots that were kept up from the first round failed after " \
          "#{Figures.count(requests, "request")}, and were stopped: #{error.message.lines.first&.chomp}"]])
      end

      # A resumed run keeps the longer life.
      #
      #: (Timings) -> void
      def store(timings)
        return if timings.requests < @writer.head.dig("old_boots", "requests").to_i

        parts = (timings.size / PART_SLICES).clamp(2, PARTS)
        variants = subjects.each_with_index.map do |subject, index|
          {"name" => subject.name, "ages" => index.zero? ? [] : timings.ages(index, parts), "slowest" => timings.slowest(index, STALLS)}
        end
        @writer.amend("old_boots" => {"requests" => timings.requests, "variants" => variants})
      end
    end
  end
end
