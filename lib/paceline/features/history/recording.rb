# frozen_string_literal: true

module Paceline
  module History
    # A run that records a range of commits into a store, and then shows the store.
    class Recording
      # @rbs @overview: Overview
      # @rbs @store: Store
      # @rbs @range: String
      # @rbs @every: Integer
      # @rbs @asked: String?

      # It records every Nth commit, and the last. `reference` names a commit to pin.
      #
      #: (Overview, String, ?every: Integer, ?reference: String?) -> void
      def initialize(overview, range, every: 1, reference: nil)
        @overview = overview
        @store = overview.store
        @range = range
        @every = every
        @asked = reference
      end

      # With `again`, skipped commits are tried again. No commit starts after `seconds`.
      #
      #: (Session, Fleet::Placement, ?again: bool, ?seconds: Float?) -> void
      def run(session, placement, again: false, seconds: nil)
        recorder = Recorder.new(@store, session.plan, session.progress)
        commits = chosen_commits
        reference, old = references(commits.fetch(0))
        open_store
        cluster = placement.cluster(session)
        session.begin("history", session.plan.to_h)
        begin
          comparer = Comparer.new(session, cluster)
          recorder.pin(comparer, reference, old)
          recorder.record(comparer, reference, commits, again: again, seconds: seconds)
        ensure
          @overview.add(session, last_ref)
        end
      end

      private

      #: () -> Array[Commit]
      def chosen_commits
        commits = Commit.range(@overview.repository, @range)
        commits.each_slice(@every).map { |slice| slice.fetch(0) } | commits.last(1)
      end

      #: () -> String
      def last_ref
        last = @range.split(/\.\.\.?/, -1).last.to_s
        last.empty? ? "HEAD" : last
      end

      # The default store is in .paceline, which keeps itself out of git.
      #
      #: () -> void
      def open_store
        @store.open
        return unless File.identical?(File.dirname(@store.dir), Store::HOME)

        File.write(".paceline/.gitignore", "*\n")
      end

      # The reference to use, and the store's present one if the clone has it.
      #
      #: (Commit) -> [Commit, Commit?]
      def references(first)
        repository = @overview.repository
        pinned = @store.reference
        ref = @asked
        old = Commit.find(repository, pinned) if pinned && repository.commit?(pinned)
        asked = Commit.find(repository, ref) if ref
        if pinned && !old && !asked
          raise InputError.new("The reference #{pinned} is not in this clone.", code: :not_found,
            remedy: "Fetch it; or, if the history was rewritten, pin another with --reference. " \
              "If that one is already recorded, the old entries still line up.")
        end

        [asked || old || first, old]
      end
    end
  end
end
