# frozen_string_literal: true

module Paceline
  module Machine
    # What one host does in each test.
    class Result < Report::Result
      # @rbs @scores: Array[Score]?

      # For `paceline report` on several runs.
      #
      #: (Array[Run::Folder], String) -> Run::Folder
      def self.combine(runs, dir) = Gathering.new(runs).write(dir)

      #: () -> Array[Score]
      def scores = (@scores ||= Score.all(run))

      #: () -> Hash[String, untyped]
      def facts = run.host.to_h

      # Where the tests of the disk wrote.
      #
      #: () -> String?
      def folder = totals.fetch(0).observed.folder

      #: () -> Array[String]
      def sentences
        return ["No round was finished, so there are no figures."] if scores.empty?

        ["#{names.first}: #{Checkup.describe(facts)}.", scaling].compact
      end

      #: () -> Array[Table]
      def tables
        times = ["wall (s)", "user (s)", "system (s)"]
        heading = ["test", "rate", "spread", *times, "switches", "CPU"]
        scores.empty? ? [] : [Table.new(heading, scores.map { |score| row(score) })]
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = Scaling.exhibits(names.fetch(0) => scores.to_h { |score| [score.test.name, score.rate] })

      #: () -> Array[String]
      def observed = (scores.any? { |score| score.test.disk? }) ? ["The disk is that of #{folder}."] : []

      #: () -> String
      def extent = "#{Figures.count(rounds, "round")} of #{Figures.count(run.endpoints.size, "test")}"

      #: () -> Array[[String, String]]
      def warnings = Report::Warnings.new(self).to_a(%w[stopped_early cpu_throttled]) + cached + crowded

      #: () -> Hash[String, untyped]
      def to_h = super.merge("host" => facts, "tests" => scores.map(&:to_h))

      private

      #: (Score) -> Table::row
      def row(score)
        times = %w[wall_s user_s system_s].map { Cell::Number.new(score.total(_1), :hundredths) }
        [
          score.test.title, Cell::Number.new(score.rate), Cell::Share.new(score.spread), *times,
          Cell::Count.new(score.total("context_switches").round),
          Cell::Share.new(score.cpu_share, 0)
        ]
      end

      #: () -> String?
      def scaling
        one, *more = scores.select { |score| score.test.kind == "cores" }
        all = more.last
        "Its #{all.test.cores} cores do #{format("%.2f", all.rate / one.rate)} times the work of one." if one && all
      end

      #: () -> Array[[String, String]]
      def cached
        tests = scores.select(&:cached?).map { |score| score.test.name }
        return [] if tests.empty?

        [["disk_not_reached", "The kernel showed no block device at work in #{tests.join(", ")}, so that may be the speed of " \
          "memory. Name a folder on a disk with --dir."]]
      end

      # These tests never wait, so a core that they did not have was someone else's.
      #
      #: () -> Array[[String, String]]
      def crowded
        busy = scores.select { |score| %w[gzip gunzip encoder memory syscalls cores].include?(score.test.kind) }
        share = Stats::Summary.mean(busy.map { |score| score.cpu_share / score.test.cores })
        return [] unless share < 0.85

        [["machine_busy", "The tests had only #{Figures.percent(share)} of the CPU time that they asked for, so the rates are too low. " \
          "See `paceline doctor`."]]
      end
    end
  end
end
