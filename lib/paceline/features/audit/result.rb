# frozen_string_literal: true

module Paceline
  module Audit
    # What an audit found. Its requests ran under the checks, so their times are not shown.
    class Result < Report::Result
      # The findings that the short text spells out.
      MOST_SHOWN = 5

      # @rbs @audited: Report::Result
      # @rbs @findings: Findings

      #: (Run::Folder) -> void
      def initialize(run)
        super
        @audited = Report::Result.new(Run::Folder.new(run.dir, kind: :diagnostic))
        @findings = Findings.new(@audited.run)
      end

      #: () -> Integer
      def rounds = @audited.rounds

      #: () -> Array[Finding]
      def findings = @findings.ranked

      #: () -> Array[String]
      def sentences
        return ["The audit did not finish."] if rounds.zero?

        ignored = @findings.ignored
        left_out = "paceline.yml ignores #{Figures.count(ignored, "finding")}." if ignored.positive?
        [answer, findings.empty? ? checked : latency, left_out].compact
      end

      #: () -> Array[Table]
      def tables
        return [] if rounds.zero?

        findings.empty? ? [checks_table, endpoints_table] : [findings_table]
      end

      # The costliest findings, each with its remedy.
      #
      #: (Integer) -> Report::Overview
      def overview(rows)
        entries = findings.first(MOST_SHOWN).map.with_index(1) do |finding, rank|
          ["#{rank}. #{heading(finding)}", advice(finding)] #: [String, String]
        end
        Report::Overview.new(entries: entries, notes: [rest(findings.drop(MOST_SHOWN))].compact)
      end

      #: () -> Array[Report::Remedy]
      def remedies = findings.map(&:remedy)

      #: () -> Array[String]
      def footnotes = findings.map.with_index(1) { |finding, rank| "#{rank}. #{advice(finding)}" }

      # A pool that is too small is a finding here.
      #
      #: () -> Array[[String, String]]
      def warnings
        all = Report::Warnings.new(@audited).to_a(%w[stopped_early failed_requests])
        all.reject { |warning| warning.first == "pool_raised" }
      end

      #: () -> Array[String]
      def observed = Report::Description.new(@audited).observed(with_warmup: false)

      #: () -> String
      def extent = "#{Figures.count(requests, "request")} audited, seed #{run.settings.seed}"

      #: () -> Hash[String, untyped]
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "seed" => run.settings.seed,
          "answer" => sentences, "requests" => requests, "checks" => Silences::CODES,
          "observed" => @audited.totals.fetch(0).observed.to_h,
          "findings" => findings.map(&:to_h), "ignored" => @findings.ignored,
          "warnings" => warning_hashes
        }
      end

      private

      #: () -> Integer
      def requests = @audited.totals.fetch(0).tally.times.count

      #: (Finding) -> String
      def heading(finding)
        cost = finding.cost && ", #{Figures.number(finding.cost)} #{finding.cost_unit}"
        more = " and #{finding.others.size} more" if finding.others.any?
        "#{finding.code} at #{finding.place}#{cost} in #{finding.endpoint}#{more}"
      end

      #: (Finding) -> String
      def advice(finding)
        from = " (Reached from #{finding.reached_from}.)" if finding.reached_from
        "#{finding.message}#{from}"
      end

      #: (Array[Finding]) -> String?
      def rest(others)
        codes = others.map(&:code).tally
        counts = codes.map { |code, count| (count > 1) ? "#{code} (#{count})" : code }
        "#{Figures.count(others.size, "more finding")}: #{counts.join(", ")}." if others.any?
      end

      #: () -> Table
      def findings_table
        rows = findings.map.with_index(1) do |finding, rank|
          more = " (+#{finding.others.size})" if finding.others.any?
          costs = [finding.cost_ms, finding.cost_mb].map { |cost| Cell::Number.new(cost) }
          ["#{rank}. #{finding.code}", *costs, finding.place, "#{finding.endpoint}#{more}"]
        end
        Table.new(%w[finding ms MB place endpoint], rows, title: "What each fix gains a request")
      end

      #: () -> Table
      def checks_table
        rows = Silences::CODES.map { |code| [Checks.title(code), code] }
        Table.new(["looked for", "check"], rows, title: "What was checked")
      end

      #: () -> Table
      def endpoints_table
        seen = @audited.totals.fetch(0).tally.by_endpoint.sort_by(&:first)
        rows = seen.map { |index, own| [run.endpoints.fetch(index), Cell::Count.new(own.count)] }
        Table.new(%w[endpoint requests], rows, title: "Where it looked")
      end

      #: () -> String?
      def latency
        added = run.plan.variants.first&.knobs&.fetch("db_latency", nil) || "0"
        "The costs are for a database that is #{added} further away." unless added == "0"
      end

      #: () -> String
      def checked
        "It ran #{Figures.count(Silences::CODES.size, "check")} on " \
          "#{Figures.count(requests, "request")}, such as for N+1 queries and slow settings. " \
          "It sees only the pages and the data of the scenario."
      end

      #: () -> String
      def answer
        endpoints = Figures.count(@audited.totals.fetch(0).tally.by_endpoint.size, "endpoint")
        first = findings.first
        return "The audit found nothing on #{endpoints}." unless first

        cost = first.cost
        counted = "The audit has #{Figures.count(findings.size, "finding")} on #{endpoints}."
        return counted unless cost

        "#{counted} The costliest is #{first.code} at #{first.place}, " \
          "about #{Figures.number(cost)} #{first.cost_unit} a request."
      end
    end
  end
end
