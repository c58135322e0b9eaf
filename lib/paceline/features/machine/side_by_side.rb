# frozen_string_literal: true

module Paceline
  module Machine
    # Compares several hosts, kernels or settings with the first. Hosts cannot take turns, and the
    # rounds of one run share the same noise. So each run counts as one sample.
    class SideBySide < Report::Result
      OUTCOMES = {
        better: "faster", worse: "slower", same: "the same", undecided: "undecided"
      }.freeze #: Hash[Symbol, String]

      # @rbs @hosts: Array[HostRuns]

      #: (Run::Folder) -> void
      def initialize(run)
        super
        @hosts = HostRuns.all(run)
      end

      #: () -> Array[String]
      def sentences
        return others.map { |host| sentence(host) } if others.any?

        ["All runs are of #{baseline.name}. To set hosts side by side, give each its own --name."]
      end

      #: () -> Array[Table]
      def tables
        names = @hosts.map(&:name)
        rates = tests.map { |test| [SpeedTest.new(test).title, *@hosts.map { cell(_1, test) }] }
        judged = others.select { |host| verdicts(host).values.any?(&:high) }
        [
          Table.new(["test", *names], rates, title: "Scores"),
          *judged.map { |host| verdicts_table(host) },
          Table.new(["what differs", *names], differences, title: "How the hosts differ")
        ].reject(&:empty?)
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = Scaling.exhibits(@hosts.to_h { |host| [host.name, host.rates] })

      #: () -> Array[String]
      def observed = @hosts.map { |host| "#{host.name}: #{host.results.fetch(0).run.host}" }

      #: () -> String
      def extent = Figures.count(@hosts.sum { |host| host.results.size }, "run")

      #: () -> Array[[String, String]]
      def warnings
        all = @hosts.flat_map { run_warnings(_1) } + @hosts.filter_map { mixed_warning(_1) }
        if differences.assoc("ruby")
          all << ["ruby_differs", "The tests ran on different Rubies, and that is in the rates."]
        end
        all.uniq
      end

      #: () -> Run::Record::json
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "baseline" => baseline.name, "answer" => sentences,
          "hosts" => @hosts.map { |host| host_hash(host) },
          "comparisons" => others.flat_map { |host| comparison_hashes(host) },
          "warnings" => warning_hashes
        }
      end

      private

      #: () -> HostRuns
      def baseline = @hosts.fetch(0)

      #: () -> Array[HostRuns]
      def others = @hosts.drop(1)

      #: () -> Array[String]
      def tests = @hosts.flat_map { |host| host.rates.keys }.uniq

      #: (HostRuns) -> Array[[String, String]]
      def run_warnings(host)
        host.results.flat_map(&:warnings).map { |code, text| [code, "#{host.name}: #{text}"] }
      end

      #: (HostRuns) -> [String, String]?
      def mixed_warning(host)
        mixed = host.settings.select { |_, values| values.size > 1 }.keys
        return if mixed.empty?

        message = "The runs named #{host.name} differ in #{Figures.list(mixed)}. " \
          "Give each kind its own --name."
        ["hosts_mixed", message]
      end

      # By test. All tests of all hosts share the error rate.
      #
      #: (HostRuns) -> Hash[String, Stats::Verdict]
      def verdicts(host)
        family = tests.size * others.size
        judge = Stats::Judge.new(confidence: run.settings.confidence, margin: run.settings.margin,
          family: family, variance: Stats::Sequence::VARIANCE * family, higher_is_better: true)
        shared = baseline.rates.keys & host.rates.keys
        shared.to_h { |test| [test, judge.unpaired(baseline.samples(test), host.samples(test))] }
      end

      #: (HostRuns) -> String
      def sentence(host)
        all = verdicts(host)
        return "#{host.name} has no test in common with #{baseline.name}." if all.empty?

        unless all.values.any?(&:high)
          return "#{host.name} against #{baseline.name}: " \
            "the changes may be the machines' own drift. " \
            "For a verdict, run each about five times with the same --name, by turns."
        end
        parts = OUTCOMES.filter_map do |outcome, words|
          found = all.select { |_, verdict| verdict.outcome == outcome }.keys
          "#{words} in #{found.join(", ")}" if found.any?
        end
        "#{host.name} against #{baseline.name}: #{parts.join("; ")}."
      end

      #: (HostRuns, String) -> Cell::t
      def cell(host, test)
        before = baseline.rates[test] unless host == baseline
        Cell.compared(host.rates[test], before)
      end

      #: (HostRuns) -> Table
      def verdicts_table(host)
        rows = verdicts(host).map do |test, verdict|
          interval = Cell.interval(verdict) || Cell::NONE
          [test, Cell::Change.new(verdict.change), interval, Cell::Outcome.new(verdict.outcome)]
        end
        confidence = Figures.share(run.settings.confidence)
        Table.new([host.name, "change", "#{confidence} interval", "outcome"], rows,
          title: "Scores of #{host.name}")
      end

      #: () -> Array[Array[String]]
      def differences
        all = @hosts.map(&:settings)
        rows = all.flat_map(&:keys).uniq.map do |key|
          [key, *all.map { |settings| settings.fetch(key, ["unknown"]).sort.join(" / ") }]
        end
        rows.reject { |row| row.drop(1).uniq.one? }
      end

      #: (HostRuns) -> Run::Record::json
      def host_hash(host)
        {"name" => host.name, "rates" => host.rates.transform_values { Figures.rounded(_1) },
         "runs" => host.results.map { |result| result.to_h.slice("run", "host", "tests") }}
      end

      #: (HostRuns) -> Array[Run::Record::json]
      def comparison_hashes(host)
        verdicts(host).map do |test, verdict|
          {"host" => host.name, "test" => test, "change" => verdict.change.round(6),
           "low" => verdict.low&.floor(6), "high" => verdict.high&.ceil(6),
           "outcome" => verdict.outcome.to_s}
        end
      end
    end
  end
end
