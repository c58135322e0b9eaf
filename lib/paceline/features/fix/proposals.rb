# frozen_string_literal: true

module Paceline
  module Fix
    # Groups an audit's findings by their cause, and writes the edits for each cause.
    class Proposals
      NO_WRITER = "The remedy depends on what the code means, so Paceline writes no patch for it."
      ALL_OR_NOTHING = "If one write raises, the earlier ones are now rolled back too, " \
        "and their rows stay locked until the loop ends."

      # The highest estimate comes first.
      attr_reader :to_a #: Array[Proposal]

      # The findings without a proposal, each with the reason.
      attr_reader :unsafe #: Hash[Audit::Finding, String]

      # @rbs @checkout: Checkout
      # @rbs @auditor: Auditor

      #: (Checkout, Auditor, Array[Audit::Finding], Settings) -> void
      def initialize(checkout, auditor, findings, settings)
        @checkout = checkout
        @auditor = auditor
        @to_a = []
        @unsafe = {}
        findings.group_by(&:code).each { |code, own| propose(code, own, settings) }
        @to_a = to_a.sort_by.with_index { |proposal, index| [-proposal.estimate, index] }
        @unsafe = unsafe.slice(*findings)
      end

      private

      #: (String, Array[Audit::Finding], Settings) -> void
      def propose(code, findings, settings)
        case code
        when "n_plus_one" then preloads(findings)
        when "missing_index" then indexes(findings)
        when "repeated_render" then findings.each { |one| attempt([one]) { collection(one) } }
        when "unbatched_writes" then findings.each { |one| attempt([one]) { transaction(one) } }
        when "settings" then findings.each { |one| attempt([one]) { settings.proposal(one) } }
        else findings.each { |finding| unsafe[finding] = NO_WRITER }
        end
      end

      #: (Array[Audit::Finding]) { () -> Proposal } -> void
      def attempt(findings)
        to_a << yield
      rescue Unsafe => error
        findings.each { |finding| unsafe[finding] = error.message }
      end

      #: (Array[Audit::Finding]) -> void
      def preloads(findings)
        grouped = Preloads.new(@checkout, @auditor.origins, findings)
        proposals = grouped.proposals
        to_a.concat(proposals)
        left = findings - proposals.flat_map(&:findings)
        left.each { |finding| unsafe[finding] = grouped.obstacle(finding) }
      end

      #: (Array[Audit::Finding]) -> void
      def indexes(findings)
        writer = Indexes.new(@checkout, @auditor.facts.fetch("rails"), @auditor.engine)
        findings.group_by { |finding| @auditor.about(finding).dig(0, "table") }.each_value do |own|
          attempt(own) { writer.proposal(own, own.flat_map { |one| @auditor.about(one) }) }
        end
      end

      #: (Audit::Finding) -> Proposal
      def collection(finding)
        partial = @auditor.about(finding).dig(0, "partial") || raise(Unsafe, NO_WRITER)
        writer = Writers::Collection.new(source(finding), finding.line.to_i,
          @checkout.fetch(partial).text)
        Proposal.new(title: "Render a collection at #{finding.place}", findings: [finding],
          edits: writer.edits, caveats: [], counted: true)
      end

      #: (Audit::Finding) -> Proposal
      def transaction(finding)
        writer = Writers::Transaction.new(source(finding), finding.line.to_i)
        edits = writer.edits(sole_writer(@auditor.writes_at(finding)))
        Proposal.new(title: "Commit once at #{finding.place}", findings: [finding], edits: edits,
          caveats: [ALL_OR_NOTHING])
      end

      # The model to begin the transaction on, if nothing can see that the commit comes later.
      #
      #: (Array[Run::Record::json]) -> String
      def sole_writer(writes)
        watcher = writes.flat_map { |write| write.fetch("callbacks") }.first
        raise Unsafe, "#{watcher} has callbacks that would run later, at the commit." if watcher
        if writes.any? { |write| write.fetch("messages") }
          raise Unsafe, "The request sends a job or a mail, which could come before the commit."
        end

        model = writes.dig(0, "model") if writes.all? { |write| write.fetch("databases") == 1 }
        model || raise(Unsafe, "The writes are not those of models in one database.")
      end

      #: (Audit::Finding) -> Source
      def source(finding) = @checkout.fetch(finding.file || raise(Unsafe, NO_WRITER))
    end
  end
end
