# frozen_string_literal: true

require "fileutils"

module Paceline
  module Run
    # Makes one run from several that have the same plan. Two rounds with the same seed are the
    # same round, and count once. A round's seed follows from the run's seed and its index.
    class Merge
      # @rbs @runs: Array[Folder]
      # @rbs @numbers: Hash[Round, Integer]

      # The first run gives the plan, and so the margin and the confidence.
      #
      #: (Array[Folder]) -> void
      def initialize(runs)
        @runs = runs
        @numbers = number(runs.flat_map(&:rounds).uniq(&:seed))
      end

      #: (Writer) -> void
      def write_rounds(writer)
        copy_extras(writer.dir)
        @numbers.each do |round, number|
          FileUtils.cp_r(round.dir, writer.round_dir(number), preserve: true)
        end
      end

      #: () -> Head
      def head
        invocation = first.head.invocation&.with("shard" => nil)
        changes = {
          "shards" => places.map(&:to_h), "notes" => notes,
          "invocation" => invocation&.to_h, "repeat" => invocation&.to_s
        }
        Head.new(first.head.to_h.merge(changes))
      end

      # The worst ending, with the failed requests of all runs.
      #
      #: () -> Ending
      def ending
        endings = @runs.reject { |run| finished_elsewhere?(run) }.map(&:ending)
        worst = endings.find(&:failed?) || endings.reject(&:done?).first || endings.fetch(0)
        failed = {} #: Hash[String, Integer]
        endings.each { |one| failed.merge!(one.failed_requests) { |_, sum, more| sum + more } }
        Ending.new(worst.to_h.merge("failed" => (failed if failed.any?)).compact)
      end

      private

      def first = @runs.fetch(0) #: Folder

      # Gives each round its folder number. Rounds with the first run's seed keep their index,
      # so that `resume` finds them. The others come after them.
      #
      #: (Array[Round]) -> Hash[Round, Integer]
      def number(rounds)
        own, others = rounds.partition do |round|
          round.seed == Seed.derive(first.settings.seed, "round", round.index)
        end
        numbers = own.to_h { |round| [round, round.index] } #: Hash[Round, Integer]
        last = numbers.values.max.to_i
        others.each_with_index { |round, place| numbers[round] = last + place + 1 }
        numbers
      end

      # Copies what a command keeps beside its timed rounds, such as a profile.
      #
      #: (String) -> void
      def copy_extras(dir)
        names = Dir.glob("{*,rounds/[a-z]*}", base: first.dir) - %w[rounds run.json report.html]
        names.each do |name|
          source = File.join(first.dir, name)
          FileUtils.cp_r(source, File.join(dir, name)) unless "#{dir}/".start_with?("#{source}/")
        end
      end

      #: () -> Array[Place]
      def places
        @runs.flat_map do |run|
          renumbered = run.rounds.to_h { |round| [round.number, @numbers[round]] }
          run.places.map { |place| place.with_rounds(renumbered.values_at(*place.rounds).compact) }
        end
      end

      #: () -> Array[Head::note]
      def notes
        notes = @runs.flat_map(&:notes).uniq
        repeated = @runs.sum { |run| run.rounds.size } - @numbers.size
        return notes if repeated.zero?

        message = "#{Figures.count(repeated, "round")} had the seed and the index of another, " \
          "and did not count again. For more rounds, use `paceline resume` or another --seed."
        notes << ["repeated_rounds", message]
      end

      # True if the run was only stopped, and complete runs have all its rounds.
      #
      #: (Folder) -> bool
      def finished_elsewhere?(run)
        return false if run.ending.done? || run.ending.failed? || run.rounds.empty?

        complete = @runs.select { |other| other.ending.done? }.flat_map(&:rounds)
        (run.rounds.map(&:seed) - complete.map(&:seed)).empty?
      end
    end
  end
end
