# frozen_string_literal: true

module Paceline
  module Fix
    # The first stage of the proof, in which nothing is timed. It rejects the candidates that fail,
    # that change a response or a write, or that should lower a count and do not.
    class Screening
      # The share of the budget for each side's passes beyond the fewest.
      PASSES_SHARE = 0.01
      AT_ONCE = 2

      WORKERS = "What the `processes:` write was not compared."

      # @rbs @session: Session
      # @rbs @plan: Plan::Experiment
      # @rbs @copies: Copies
      # @rbs @apps: Array[Subjects::App]

      #: (Session, Copies) -> void
      def initialize(session, copies)
        @session = session
        @plan = session.plan
        @copies = copies
        @apps = []
      end

      # No candidate is begun after the deadline.
      #
      #: (Array[Candidate], Float) -> void
      def run(candidates, deadline)
        @session.progress.step("Comparing responses, writes and counts")
        walks = Walks.new(@plan, own(@copies.present))
        walks.lead(@plan.settings.budget * PASSES_SHARE)
        candidates.each_slice(AT_ONCE).with_index do |group, index|
          count(walks, group) if index.zero? || Clock.now < deadline
        end
        walks.stop
        judge(walks, candidates.reject(&:rejection))
      ensure
        walks&.stop
        @apps.each(&:discard).clear
      end

      private

      #: (Subjects::App) -> Subjects::App
      def own(app)
        @apps << app
        app
      end

      #: (Walks, Array[Candidate]) -> void
      def count(walks, group)
        @copies.surviving(group) do |left|
          counts = walks.count(left.map { |candidate| own(@copies.patched(candidate)) })
          left.zip(counts) { |one, found| one.counts = @session.writer.as_stored(found.to_h) }
        end
      end

      #: (Walks, Array[Candidate]) -> void
      def judge(walks, candidates)
        counted, late = candidates.partition(&:counts)
        late.each { _1.rejection = Rejection.new(:untried, "The budget left no time for it.") }
        return if counted.empty?

        control = walks.control(own(@copies.present("present again")))
        baseline = walks.witnesses.fetch(Copies::PRESENT)
        counted.each do |candidate|
          witness = walks.witnesses.fetch(candidate.name)
          sameness = Sameness.new(@plan, baseline, control, witness)
          reach = Reach.new(candidate.changed_lines, witness)
          candidate.rejection = sameness.objection || reach.objection(workers: workers?) ||
            count_objection(candidate)
          describe(candidate, witness, sameness, reach) unless candidate.rejection
        end
      end

      #: () -> bool
      def workers? = @plan.app.processes.any?

      #: (Candidate) -> Array[Run::Counts::Endpoint]
      def counted(candidate) = Run::Counts::Variant.new(candidate.counts).endpoints

      #: (Candidate) -> Rejection?
      def count_objection(candidate)
        changed = counted(candidate).find { |endpoint| endpoint.status || endpoint.response.any? }
        if changed
          reason = "It changes the response of #{@plan.scenario.endpoints.fetch(changed.index)}."
          return Rejection.new(:changes_response, reason, changed.response)
        end
        amounts = counted(candidate).flat_map { _1.amounts.slice("queries", "allocations").values }
        return if !candidate.proposal.counted || amounts.any? { _1.difference.negative? }

        Rejection.new(:no_difference, "It saves no query and no allocation.")
      end

      #: (Candidate, Witness, Sameness, Reach) -> void
      def describe(candidate, witness, sameness, reach)
        candidate.endpoints = endpoints(candidate, witness)
        unreached = reach.outside_requests
        varying = sameness.varying
        candidate.gaps = [
          ("No request ran these changed lines: #{unreached.join(", ")}." if unreached.any?),
          ("What varies by itself in #{Figures.list(varying)} was not compared." if varying.any?),
          (WORKERS if workers?)
        ].compact
      end

      # Those that the findings name, that run a changed line, or that count something else.
      #
      #: (Candidate, Witness) -> Array[Integer]
      def endpoints(candidate, witness)
        changed = candidate.changed_lines
        running = witness.lines_run.select do |_, run|
          changed.any? { |file, lines| run[file].to_a.intersect?(lines) }
        end
        named = candidate.proposal.endpoints.filter_map { @plan.scenario.endpoints.index(_1) }
        found = named | running.keys | counted(candidate).select(&:changed?).map(&:index)
        (found.empty? || candidate.proposal.broad) ? witness.lines_run.keys : found
      end
    end
  end
end
