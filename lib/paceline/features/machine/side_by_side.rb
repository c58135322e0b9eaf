# frozen_string_literal: true

module Paceline
  module Machine
    # Several hosts, kernels or settings against the first. They cannot take turns,
    # and the rounds of one run share their minute, so here the unit is the run.
    class SideBySide < Report::Result
      # @rbs @hosts: Array[Contender]

      #: (Run::Folder) -> void
      def initialize(run)
        super
        @hosts = Contender.all(run)
      end

      #: () -> Array[String]
      def sentences
        return ["All runs are of #{baseline.name}. To set hosts side by side, give each its own --name."] if others.empty?

        others.map { |host| sentence(host) }
      end

      #: () -> Array[Table]
      def tables
        names = @hosts.map(&:name)
        rates = tests.map { |test| [Test.new(test).title, *@hosts.map { cell(_1, test) }] }
        judged = others.select { |host| verdicts(host).values.any?(&:high) }
        [
          Table.new(["test", *names], rates),
          *judged.map { |host| verdicts_table(host) },
          Table.new(["what differs", *names], differences)
        ].reject(&:empty?)
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = Scaling.exhibits(@hosts.to_h { |host| [host.name, host.rates] })

      #: () -> Array[String]
      def observed = @hosts.map { |host| "#{host.name}: #{Checkup.describe(host.results.fetch(0).facts)}" }

      #: () -> String
      def extent = Figures.count(@hosts.sum { |host| host.results.size }, "run")

      #: () -> Array[[String, String]]
      def warnings
        own = @hosts.flat_map { |host| host.results.flat_map(&:warnings).map { |code, text| [code, "#{host.name}: #{text}"] } } #: Array[[String, String]]
        @hosts.each do |host|
          mixed = host.settings.select { |_, values| values.size > 1 }.keys
          own << ["hosts_mixed", "The runs named #{host.name} differ in #{Figures.list(mixed)}. Give each kind its own --name."] if mixed.any?
        end
        own << ["ruby_differs", "The tests ran on different Rubies, and that is in the rates."] if differences.assoc("ruby")
        own.uniq
      end

      #: () -> Hash[String, untyped]
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "baseline" => baseline.name, "answer" => sentences,
          "hosts" => @hosts.map { |host| host_hash(host) }, "comparisons" => others.flat_map { |host| comparison_hashes(host) },
          "warnings" => warnings.map { |code, message| {"code" => code, "message" => message} }
        }
      end

      private

      #: () -> Contender
      def baseline = @hosts.fetch(0)

      #: () -> Array[Contender]
      def others = @hosts.drop(1)

      #: () -> Array[String]
      def tests = @hosts.flat_map { |host| host.rates.keys }.uniq

      # By test. All tests of all hosts share the error rate.
      #
      #: (Contender) -> Hash[String, Stats::Verdict]
      def verdicts(host)
        family = tests.size * others.size
        judge = Stats::Judge.new(confidence: run.settings.confidence, margin: run.settings.margin, family: family,
          variance: Stats::Sequence::VARIANCE * family, higher_is_better: true)
        (baseline.rates.keys & host.rates.keys).to_h { |test| [test, judge.unpaired(baseline.samples(test), host.samples(test))] }
      end

      #: (Contender) -> String
      def sentence(host)
        all = verdicts(host)
        return "#{host.name} has no test in common with #{baseline.name}." if all.empty?

        unless all.values.any?(&:high)
          return "#{host.name} against #{baseline.name}: the changes may be the machines' own drift. " \
            "For a verdict, run each about five times with the same --name, by turns."
        end
        parts = {better: "faster", worse: "slower", same: "the same", undecided: "undecided"}.filter_map do |outcome, words|
          found = all.select { |_, verdict| verdict.outcome == outcome }.keys
          "#{words} in #{found.join(", ")}" if found.any?
        end
        "#{host.name} against #{baseline.name}: #{parts.join("; ")}."
      end

      #: (Contender, String) -> Cell::t
      def cell(host, test)
        before = baseline.rates[test] unless host == baseline
        Cell.compared(host.rates[test], before)
      end

      #: (Contender) -> Table
      def verdicts_table(host)
        rows = verdicts(host).map do |test, verdict|
          interval = Cell.interval(verdict) || Cell::NONE
          [test, Cell::Change.new(verdict.change), interval, Cell::Outcome.new(verdict.outcome)]
        end
        confidence = Figures.share(run.settings.confidence)
        Table.new([host.name, "change", "#{confidence} interval", "outcome"], rows)
      end

      #: () -> Array[Array[String]]
      def differences
        all = @hosts.map(&:settings)
        rows = all.flat_map(&:keys).uniq.map { |key| [key, *all.map { |found| found.fetch(key, ["unknown"]).sort.join(" / ") }] }
        rows.reject { |row| row.drop(1).uniq.one? }
      end

      #: (Contender) -> Hash[String, untyped]
      def host_hash(host)
        {"name" => host.name, "rates" => host.rates.transform_values { |rate| Figures.rounded(rate) },
         "runs" => host.results.map { |result| result.to_h.slice("run", "host", "tests") }}
      end

      #: (Contender) -> Array[Hash[String, untyped]]
      def comparison_hashes(host)
        verdicts(host).map do |test, verdict|
          {"host" => host.name, "test" => test, "change" => verdict.change.round(6), "low" => verdict.low&.floor(6),
           "high" => verdict.high&.ceil(6), "outcome" => verdict.outcome.to_s}
        end
      end
    end
  end
end
