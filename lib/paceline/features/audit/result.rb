# frozen_string_literal: true

module Paceline
  module Audit
    # What an audit found. Its requests ran under the checks, so their times are not shown.
    class Result < Report::Result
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

      #: () -> Array[Findings::finding]
      def findings = @findings.ranked

      #: () -> Array[String]
      def sentences
        return ["The audit did not finish."] if rounds.zero?

        ignored = "paceline.yml ignores #{Figures.count(@findings.ignored, "finding")}." if @findings.ignored.positive?
        [answer, ignored].compact
      end

      #: () -> Array[Table]
      def tables
        rows = findings.map.with_index(1) do |finding, rank|
          more = finding.fetch("endpoints").size - 1
          costs = %w[cost_ms cost_mb].map { |key| Cell::Number.new(finding[key]) }
          ["#{rank}. #{finding["code"]}", *costs, place(finding), "#{finding["endpoint"]}#{" (+#{more})" if more.positive?}"]
        end
        rows.empty? ? [] : [Table.new(%w[finding ms MB place endpoint], rows)]
      end

      #: () -> Array[String]
      def footnotes
        findings.map.with_index(1) do |finding, rank|
          caller = finding.fetch("callers").find { |other| !other.start_with?("#{finding["file"]}:") }
          "#{rank}. #{finding["message"]}#{" (Reached from #{caller}.)" if caller}"
        end
      end

      # A pool that is too small is a finding here.
      #
      #: () -> Array[[String, String]]
      def warnings = Report::Warnings.new(@audited).to_a(%w[stopped_early failed_requests]).reject { |found| found.first == "pool_raised" }

      #: () -> Array[String]
      def observed = Report::Description.new(@audited).observed(with_warmup: false)

      #: () -> String
      def extent = "#{Figures.count(requests, "request")} audited, seed #{run.settings.seed}"

      #: () -> Hash[String, untyped]
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "seed" => run.settings.seed, "answer" => sentences, "requests" => requests,
          "observed" => @audited.totals.fetch(0).observed.to_h, "findings" => findings, "ignored" => @findings.ignored,
          "warnings" => warnings.map { |code, message| {"code" => code, "message" => message} }
        }
      end

      private

      #: () -> Integer
      def requests = @audited.totals.fetch(0).tally.times.count

      #: () -> String
      def answer
        endpoints = Figures.count(@audited.totals.fetch(0).tally.by_endpoint.size, "endpoint")
        first = findings.first or return "The audit found nothing on #{endpoints}."
        cost, unit = [[first["cost_ms"], "ms"], [first["cost_mb"], "MB"]].select(&:first).max_by(&:first)
        counted = "The audit has #{Figures.count(findings.size, "finding")} on #{endpoints}."
        return counted unless cost

        "#{counted} The costliest is #{first["code"]} at #{place(first)}, about #{Figures.number(cost)} #{unit} a request."
      end

      #: (Findings::finding) -> String
      def place(finding) = finding["file"] ? "#{finding["file"]}:#{finding["line"]}" : "no line of the app"
    end
  end
end
