# frozen_string_literal: true

module Paceline
  module Fix
    # Screens candidates, times each of those that are left, and then confirms the winners together
    # on fresh rounds.
    class Proof
      # Of the time that is left when each stage begins.
      SCREENING_SHARE = 0.35
      TRIAL_SHARE = 0.55

      # After so many rounds, a confirmation no longer waits for a verdict on the whole scenario.
      ENOUGH_ROUNDS = 8

      TIMING = "Timing each patch. Its own endpoints decide; the rounds show the whole scenario."

      # @rbs @progress: Experiment::Progress
      # @rbs @screening: Screening
      # @rbs @timing: Timing
      # @rbs @files: PatchFiles
      # @rbs @log: Log
      # @rbs @deadline: Float

      #: (Session, Copies, PatchFiles, Log, Float) -> void
      def initialize(session, copies, files, log, deadline)
        @progress = session.progress
        @screening = Screening.new(session, copies)
        @timing = Timing.new(session, copies)
        @files = files
        @log = log
        @deadline = deadline
      end

      # Returns the patch that holds all winners, if the fresh rounds have confirmed it.
      #
      #: (Array[Candidate]) -> Candidate?
      def run(candidates)
        @screening.run(candidates, after(SCREENING_SHARE))
        @log.save
        try(candidates.reject(&:rejection))
        @log.save
        confirm
      ensure
        @log.save
      end

      private

      #: (Float) -> Float
      def after(share) = Clock.now + (@deadline - Clock.now) * share

      #: (Array[Candidate]) -> void
      def try(candidates)
        return if candidates.empty?

        lines = candidates.map { |one| "  #{one.name}: #{one.proposal.title}" }
        @progress.say([TIMING, *lines].join("\n"))
        result = @timing.run("trial", candidates, after(TRIAL_SHARE)) do |so_far|
          candidates.reject { |one| one.rejection || alone(so_far, one).settled? }.map(&:name)
        end
        return unless result

        candidates.reject(&:rejection).each do |candidate|
          evidence = candidate.evidence = alone(result, candidate)
          candidate.rejection = evidence.rejection
        end
      end

      #: (Report::Result, Candidate) -> Evidence
      def alone(result, candidate)
        Evidence.new(result, result.names.index(candidate.name).to_i, candidate)
      end

      # A winner whose gain does not come back is dropped, and the rest are confirmed anew.
      #
      #: () -> Candidate?
      def confirm
        all = combine or return
        winners = @log.winners
        @log.combine(all)
        return unless @timing.time_left?(@deadline)

        result = confirmation(all, winners)
        objection = all.rejection || all.evidence&.harm
        return withdraw(winners, objection) if objection
        return unless result

        fresh = fresh_evidence(result, all, winners)
        doubted = winners.select { |winner| fresh.fetch(winner).rejection }
        return accept(all, fresh) if doubted.empty?

        @log.combine(all, doubted: doubted)
        return if result.rounds < Experiment::UntilDecided::FEWEST_FOR_SAME

        fresh.each { |winner, evidence| drop(winner, evidence) }
        confirm
      end

      #: (Report::Result, Candidate, Array[Candidate]) -> Hash[Candidate, Evidence]
      def fresh_evidence(result, all, winners)
        winners.to_h { |one| [one, Evidence.new(result, 1, one, claimed: all.endpoints)] }
      end

      #: (Candidate, Evidence) -> void
      def drop(winner, fresh)
        found = fresh.rejection or return
        winner.evidence = fresh
        winner.rejection = Rejection.new(found.cause, "On fresh rounds: #{found.reason}")
      end

      # The winners as one patch. One that changes the lines of a better one is dropped.
      #
      #: () -> Candidate?
      def combine
        @log.combine(nil)
        fitting = [] #: Array[Candidate]
        all = @log.winners.filter_map do |winner|
          together = @files.together([*fitting, winner])
          fitting << winner if together
          reason = "It is faster, but it changes the same lines as a better patch."
          winner.rejection = Rejection.new(:overlaps, reason) unless together
          together
        end
        all.last
      end

      #: (Candidate, Array[Candidate]) -> Report::Result?
      def confirmation(all, winners)
        @progress.say("Confirming on fresh rounds")
        if winners.one?
          all.counts = winners.fetch(0).counts.to_h.merge("name" => all.name)
        else
          @screening.run([all], @deadline)
        end
        all.endpoints = winners.flat_map(&:endpoints).uniq
        result = @timing.run("confirmation", [all], @deadline) do |so_far|
          settled?(so_far, all, winners) ? [] : [all.name]
        end
        all.evidence = Evidence.new(result, 1, all) if result
        result
      end

      #: (Report::Result, Candidate, Array[Candidate]) -> bool
      def settled?(result, all, winners)
        whole = Evidence.new(result, 1, all)
        return true if whole.harm
        return false if whole.rounds < Experiment::UntilDecided::FEWEST_FOR_SAME

        enough = whole.rounds >= ENOUGH_ROUNDS || !!whole.overall&.verdict&.useful?
        enough && fresh_evidence(result, all, winners).values.all?(&:settled?)
      end

      # It is not known which of several did the harm, so none of them stands.
      #
      #: (Array[Candidate], Rejection) -> nil
      def withdraw(winners, objection)
        several = "With the other patches: #{objection.reason} Try it alone, with --patch."
        reason = winners.one? ? objection.reason : several
        winners.each { _1.rejection = Rejection.new(objection.cause, reason, objection.diff) }
        @log.combine(nil)
        nil
      end

      # A winner gets the figures of the fresh rounds, as those of its trial flatter it. It cannot
      # if another acts on one of its endpoints.
      #
      #: (Candidate, Hash[Candidate, Evidence]) -> Candidate
      def accept(all, fresh)
        fresh.each do |winner, evidence|
          others = (fresh.keys - [winner]).flat_map(&:endpoints)
          winner.evidence = evidence unless others.intersect?(winner.endpoints)
        end
        @log.combine(all, confirmed: true)
        all
      end
    end
  end
end
