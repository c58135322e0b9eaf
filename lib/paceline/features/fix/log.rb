# frozen_string_literal: true

require "fileutils"

module Paceline
  module Fix
    # Writes the key "fix" of run.json, which Stored reads, and the patches beside it.
    # Each `save` leaves the run folder true, so a run can be interrupted at any time.
    class Log
      PROVEN = "fixes"
      TRIED = "tried"
      UNFINISHED = Rejection.new(:untried, "The run ended before it was timed.") #: Rejection

      attr_reader :candidates #: Array[Candidate]

      # @rbs @writer: Run::Writer
      # @rbs @advice: Array[Run::Record::json]
      # @rbs @combined: Candidate?
      # @rbs @confirmed: bool
      # @rbs @doubted: Array[Candidate]
      # @rbs @applied: bool

      #: (Run::Writer) -> void
      def initialize(writer)
        @writer = writer
        @candidates = []
        @advice = []
        @doubted = []
        @confirmed = @applied = false
      end

      # The candidates that are proven so far, the best first.
      #
      #: () -> Array[Candidate]
      def winners = candidates.select(&:proven?).sort_by { -_1.evidence&.gain&.magnitude.to_f }

      # Keeps something that gets no patch, with the reason.
      #
      #: (String, String?, String, String) -> void
      def advise(code, place, message, reason)
        @advice << {"code" => code, "place" => place, "message" => message, "reason" => reason}
      end

      # `doubted` are the winners whose gain the fresh rounds have not shown.
      #
      #: (Candidate?, ?confirmed: bool, ?doubted: Array[Candidate]) -> void
      def combine(all, confirmed: false, doubted: [])
        @combined = all
        @confirmed = confirmed
        @doubted = doubted
        save
      end

      #: () -> void
      def applied
        @applied = true
        save
      end

      #: () -> void
      def save
        FileUtils.rm_rf([PROVEN, TRIED].map { |folder| File.join(@writer.dir, folder) })
        proven = winners
        @writer.amend("fix" => {
          "fixes" => proven.map.with_index(1) { |winner, rank| fix(winner, rank) },
          "rejected" => (candidates - proven).map { |candidate| rejected(candidate) },
          "combined" => combined, "advice" => @advice, "applied" => @applied
        })
      end

      private

      #: (Candidate, Integer) -> Run::Record::json
      def fix(winner, rank)
        evidence = winner.evidence
        gaps = winner.gaps + evidence&.gaps.to_a + winner.proposal.caveats
        patch = store(winner, "#{PROVEN}/#{rank}.patch")
        about(winner).merge(timing(evidence, evidence&.gain), "patch" => patch, "notes" => gaps)
      end

      #: (Candidate) -> Run::Record::json
      def rejected(candidate)
        patch = store(candidate, "#{TRIED}/#{candidate.name.split.last}.patch")
        why = (candidate.rejection || UNFINISHED).to_h
        evidence = candidate.evidence
        about(candidate).merge(timing(evidence, evidence&.best), why, "patch" => patch)
      end

      #: () -> Run::Record::json?
      def combined
        all = @combined or return
        outside = winners.filter_map(&:outside)
        patch = outside.empty? ? store(all, "#{PROVEN}/all.patch") : (outside.first if winners.one?)
        figures = timing(all.evidence, all.evidence&.overall)
        doubted = @doubted.map { |winner| winner.proposal.title }
        figures.merge("patch" => patch, "confirmed" => @confirmed, "unconfirmed" => doubted)
      end

      #: (Candidate) -> Run::Record::json
      def about(candidate)
        findings = candidate.proposal.findings
        {
          "title" => candidate.proposal.title, "codes" => findings.map(&:code).uniq,
          "findings" => findings.map(&:place).uniq, "files" => candidate.patch.files
        }
      end

      #: (Evidence?, Report::Comparison?) -> Run::Record::json
      def timing(evidence, leading)
        return {} unless evidence

        evidence.to_h(leading).merge("run" => File.basename(evidence.result.run.dir))
      end

      # Returns its path from the run folder.
      #
      #: (Candidate, String) -> String
      def store(candidate, path)
        outside = candidate.outside
        return outside if outside

        target = File.join(@writer.dir, path)
        FileUtils.mkdir_p(File.dirname(target))
        File.binwrite(target, File.binread(candidate.patch.path))
        path
      end
    end
  end
end
