# frozen_string_literal: true

require "fileutils"

module Paceline
  module Run
    # Makes one run of several that have the same plan. A round is known by its own
    # seed, which follows from the run's seed and its index, and it counts once.
    class Merge
      # @rbs @runs: Array[Folder]
      # @rbs @numbers: Hash[Round, Integer]

      # The first run gives the plan, and so the margin and the confidence.
      #
      #: (Array[Folder]) -> void
      def initialize(runs)
        @runs = runs
        @numbers = number(runs.flat_map(&:rounds).uniq { |round| round.record.fetch("seed") })
      end

      #: (String) -> Folder
      def write(dir)
        writer = Writer.new(dir, Secrets.new({}))
        copy_extras(writer.dir)
        @numbers.each { |round, number| FileUtils.cp_r(round.dir, writer.round_dir(number), preserve: true) }
        writer.amend(head)
        Folder.new(writer.dir)
      ensure
        writer&.close
      end

      private

      #: () -> Folder
      def first = @runs.fetch(0)

      # Rounds of the first run's seed keep their index, so that `resume` knows them. The rest follow.
      #
      #: (Array[Round]) -> Hash[Round, Integer]
      def number(rounds)
        own, others = rounds.partition do |round|
          round.record["seed"] == Seed.derive(first.settings.fetch("seed"), "round", round.record.fetch("index"))
        end
        numbers = own.to_h { |round| [round, round.record.fetch("index")] } #: Hash[Round, Integer]
        numbers.merge(others.zip((numbers.values.max.to_i + 1)..).to_h { |round, number| [round, number.to_i] })
      end

      # What a command keeps beside its timed rounds, such as a profile.
      #
      #: (String) -> void
      def copy_extras(dir)
        (Dir.glob("{*,rounds/[a-z]*}", base: first.dir) - %w[rounds run.json report.html]).each do |name|
          source = File.join(first.dir, name)
          FileUtils.cp_r(source, File.join(dir, name)) unless "#{dir}/".start_with?("#{source}/")
        end
      end

      #: () -> Hash[String, untyped]
      def head
        typed = first.head["invocation"]&.then { |values| Invocation.from(values).with("shard" => nil) }
        first.head.merge("shards" => shards, "notes" => notes, "ending" => ending,
          "invocation" => typed&.to_h, "repeat" => typed&.to_s)
      end

      #: () -> Array[Hash[String, untyped]]
      def shards
        @runs.flat_map do |run|
          kept = run.rounds.select { |round| @numbers.key?(round) }.to_h { |round| [round.number, @numbers.fetch(round)] }
          Shard.list(run).map { |part| part.merge("rounds" => part.fetch("rounds").filter_map { |number| kept[number] }) }
        end
      end

      #: () -> Array[Array[String]]
      def notes
        twice = @runs.sum { |run| run.rounds.size } - @numbers.size
        repeated = ["repeated_rounds", "#{Figures.count(twice, "round")} had the seed and the index of another, " \
          "and did not count again. For more rounds, use `paceline resume` or another --seed."]
        @runs.flat_map { |run| run.head["notes"].to_a }.uniq + (twice.positive? ? [repeated] : [])
      end

      # One run's failure is the failure of all. One that was only stopped says nothing, if others have finished its rounds.
      #
      #: () -> Hash[String, untyped]?
      def ending
        endings = @runs.reject { |run| overtaken?(run) }.map { |run| run.head["ending"] || {"status" => "cut off"} }
        failed = endings.filter_map { |one| one["failed"] }.reduce { |sum, more| sum.merge(more) { |_, left, right| left + right } }
        worst = endings.min_by { |one| {"failed" => 0, "done" => 2}.fetch(one["status"], 1) }
        worst&.merge("failed" => failed)&.compact
      end

      #: (Folder) -> bool
      def overtaken?(run)
        return false if %w[done failed].include?(run.head.dig("ending", "status"))

        seeds = run.rounds.map { |round| round.record["seed"] }
        done = @runs.select { |other| other.head.dig("ending", "status") == "done" }.flat_map(&:rounds)
        seeds.any? && (seeds - done.map { |round| round.record["seed"] }).empty?
      end
    end
  end
end
