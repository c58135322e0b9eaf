# frozen_string_literal: true

module Paceline
  module Machine
    # The result of `machine`: how fast one host is in each test.
    class Result < Report::Result
      # With a smaller share of the CPU time that the tests asked for, the machine is busy.
      MIN_CPU_SHARE = 0.85

      # @rbs @scores: Array[Score]?

      # For `paceline report` on several runs.
      #
      #: (Array[Run::Folder], String) -> Run::Folder
      def self.combine(runs, dir) = CombinedRun.new(runs).write(dir)

      #: () -> Array[Score]
      def scores = (@scores ||= Score.all(run))

      # The rate of each test, by its name.
      #
      #: () -> Hash[String, Float]
      def rates = scores.to_h { |score| [score.test.name, score.rate] }

      # Where the tests of the disk wrote.
      #
      #: () -> String?
      def folder = totals.fetch(0).observed.folder

      #: () -> Array[String]
      def sentences
        return ["No round was finished, so there are no figures."] if scores.empty?

        ["#{names.first}: #{run.host}.", scaling].compact
      end

      #: () -> Array[Table]
      def tables
        times = ["wall (s)", "user (s)", "system (s)"]
        heading = ["test", "rate", "spread", *times, "switches", "CPU"]
        scores.empty? ? [] : [Table.new(heading, scores.map { |score| row(score) },
          title: "Scores")]
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = Scaling.exhibits(names.fetch(0) => rates)

      #: () -> Array[String]
      def observed = scores.map(&:test).any?(&:disk?) ? ["The disk is that of #{folder}."] : []

      #: () -> String
      def extent
        "#{Figures.count(rounds, "round")} of #{Figures.count(run.endpoints.size, "test")}"
      end

      #: () -> Array[[String, String]]
      def warnings
        general = Report::Warnings.new(self).to_a(%w[stopped_early cpu_throttled])
        general + cache_warnings + busy_warnings
      end

      #: () -> Run::Record::json
      def to_h = super.merge("host" => run.host.to_h, "tests" => scores.map(&:to_h))

      private

      #: (Score) -> Table::row
      def row(score)
        times = Score::TIMES.map { Cell::Number.new(score.total(_1), :hundredths) }
        [
          score.test.title, Cell::Number.new(score.rate), Cell::Share.new(score.spread), *times,
          Cell::Count.new(score.context_switches),
          Cell::Share.new(score.cpu_share, 0)
        ]
      end

      #: () -> String?
      def scaling
        one, *more = scores.select { |score| score.test.kind == "cores" }
        all = more.last
        return unless one && all

        factor = format("%.2f", all.rate / one.rate)
        "Its #{all.test.cores} cores do #{factor} times the work of one."
      end

      #: () -> Array[[String, String]]
      def cache_warnings
        tests = scores.select(&:cached?).map { |score| score.test.name }
        return [] if tests.empty?

        message = "The kernel showed no block device at work in #{tests.join(", ")}, " \
          "so that may be the speed of memory. Name a folder on a disk with --dir."
        [["disk_not_reached", message]]
      end

      # These tests never wait, so any CPU time that they lack went to another program.
      #
      #: () -> Array[[String, String]]
      def busy_warnings
        cpu_bound = scores.select { |score| score.test.cpu_bound? }
        share = Stats::Summary.mean(cpu_bound.map { |score| score.cpu_share / score.test.cores })
        return [] unless share < MIN_CPU_SHARE

        message = "The tests had only #{Figures.percent(share)} of the CPU time that they asked " \
          "for, so the rates are too low. See `paceline doctor`."
        [["machine_busy", message]]
      end
    end
  end
end
