# frozen_string_literal: true

module Paceline
  module Experiment
    # Runs rounds side by side, one on each core, where the variants can share a core and the
    # memory allows it. Each further round gets spares of the subjects.
    class Waves
      # More would measure far more than most verdicts need.
      MOST_ROUNDS = 8

      # Before the first wave, it is not known how large the variants are, or if they can share.
      FIRST_ROUNDS = 2

      # @rbs @subjects: Array[Subject]
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::Writer
      # @rbs @progress: Progress
      # @rbs @kind: Symbol
      # @rbs @cores: Array[Integer]
      # @rbs @sets: Array[Array[Subject]]
      # @rbs @most: Integer

      # How many rounds can run side by side after these `rounds`, on so many cores.
      # Rounds whose variants take turns gain nothing from it.
      #
      #: (Array[Run::Round], variants: Integer, cores: Integer, free_mb: Float) -> Integer
      def self.width(rounds, variants:, cores:, free_mb:)
        return 1 if rounds.count(&:shared_core?) * 2 < rounds.size

        size_mb = rounds.flat_map(&:measurements).filter_map(&:memory_mb).max || Round::GUESSED_MB
        fitting = free_mb / ([size_mb, 1.0].max * Round::HEADROOM * variants)
        width = [cores, fitting.floor, rounds.empty? ? FIRST_ROUNDS : MOST_ROUNDS].min
        [width, 1].max
      end

      # No wave is to have more than `most_rounds`.
      #
      #: (Array[Subject], Plan::Settings, Run::Writer, Progress, Symbol, Integer) -> void
      def initialize(subjects, settings, writer, progress, kind, most_rounds)
        @subjects = subjects
        @settings = settings
        @writer = writer
        @progress = progress
        @kind = kind
        @cores = Sandbox::Cores.separate
        @sets = [subjects]
        possible = SharedCore.possible?(subjects, settings, kind) && !settings.at_once
        @most = (possible && subjects.all?(&:self_contained?)) ? @cores.size : 1
        @most = [@most, most_rounds].min
      end

      # Runs the first of these rounds, as many as fit side by side, and returns how many.
      # `old` gives the first round of a run its subjects, and has a turn beside each later wave.
      #
      #: (Array[Integer], Run::Folder, Array[String], OldBoots?) -> Integer
      def run(indexes, folder, dropped, old)
        most = Waves.width(folder.rounds, variants: @subjects.size, cores: @most,
          free_mb: Host::Memory.available_mb.to_f)
        sets = subject_sets([most, indexes.size].min, old)
        turn = old if old&.running?
        room = Seat::Room.new(sets.size + (turn ? 1 : 0))
        jobs = sets.each_with_index.map do |subjects, place|
          index = indexes.fetch(place)
          seat = Seat.new(core: core(indexes.fetch(0) + place), rounds: sets.size,
            most_rounds: [most, @most].min, room: room)
          [seat, -> { run_round(index, subjects, seat, folder, dropped, place.zero?, old) }]
        end #: Array[[Seat, ^() -> void]]
        jobs << old_turn(turn, room, folder) if turn
        Concurrently.each(jobs) { |job| take(job[0], job[1]) }
        sets.size
      end

      # Frees the spares.
      #
      #: () -> void
      def close = @sets.drop(1).flatten.each(&:discard)

      private

      #: (Integer) -> Integer?
      def core(number) = @cores.rotate(number).first

      #: (Seat, ^() -> void) -> void
      def take(seat, job)
        job.call
      ensure
        seat.leave
      end

      #: (OldBoots, Seat::Room, Run::Folder) -> [Seat, ^() -> void]
      def old_turn(old, room, folder)
        seat = Seat.new(room: room)
        [seat, -> { old.take_turn(folder.rounds, seat) }]
      end

      #: (Integer, OldBoots?) -> Array[Array[Subject]]
      def subject_sets(wanted, old)
        first = old&.waiting? ? [old.subjects] : [] #: Array[Array[Subject]]
        add_spares while @sets.size < [wanted, @most].min - first.size
        (first + @sets).first([wanted, @most].min)
      end

      # If a subject has no spare, the waves stay as wide as they are.
      #
      #: () -> void
      def add_spares
        spares = @subjects.filter_map(&:spare)
        return @sets << spares if spares.size == @subjects.size

        spares.each(&:discard)
        @most = @sets.size
      end

      # Only the first round of a wave shows its progress.
      #
      #: (Integer, Array[Subject], Seat, Run::Folder, Array[String], bool, OldBoots?) -> void
      def run_round(index, subjects, seat, folder, dropped, first, old)
        size_mb = folder.rounds.flat_map(&:measurements).filter_map(&:memory_mb).max
        progress = first ? @progress : Progress.new(nil)
        writer = @writer.round(index, @kind)
        round = Round.new(index, subjects, @settings, writer, progress, kind: @kind, seat: seat)
        keeper = old if subjects.equal?(old&.subjects)
        round.run(without: dropped, size_mb: size_mb, old_boots: keeper)
      end
    end
  end
end
