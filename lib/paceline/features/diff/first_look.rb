# frozen_string_literal: true

require "etc"

module Paceline
  module Diff
    # The counts with which a comparison of an app begins. They are stored and printed at once.
    class FirstLook
      # The most that counting takes of the budget, unless a gate needs the counts or the number
      # of rounds is given.
      BUDGET_SHARE = 0.25

      # A gate's limit is judged on this many passes, after the first ones have filled the caches.
      GATE_WARMUPS = 5
      GATE_PASSES = 20

      MOST_AT_ONCE = 4

      # @rbs @session: Session
      # @rbs @for_gate: bool

      # With `for_gate`, a limit depends on the counts, so the run fails if counting does.
      #
      #: (Session, ?for_gate: bool) -> void
      def initialize(session, for_gate: false)
        @session = session
        @for_gate = for_gate
      end

      # A resumed run keeps the counts that it has.
      #
      #: () -> void
      def take
        return if @session.writer.head.counts

        @session.progress.step("Counting queries and allocations")
        @session.writer.amend("counts" => {"variants" => count})
        lines = Text.new(Run::Folder.new(@session.writer.dir)).lines
        lines.each { |line| @session.progress.say(line) }
      rescue Error => error
        raise if @for_gate

        reason = error.message.lines.first.to_s.strip
        @session.writer.note([["not_counted", "The queries could not be counted: #{reason}"]])
      end

      private

      #: () -> Array[Run::Record::json]
      def count
        counting = new_counting
        counted = [] #: Array[Run::Record::json]
        @session.apps.drop(1).each_slice(at_once - 1) do |apps|
          counted.concat(counting.count(apps)) unless counting.out_of_time?
        end
        counted
      ensure
        counting&.stop
      end

      #: () -> Counting
      def new_counting
        plan = @session.plan
        baseline = @session.apps.fetch(0)
        files = ChangedFiles.among(@session.apps)
        if @for_gate
          Counting.new(plan, baseline, changed_files: files, warmups: GATE_WARMUPS,
            passes: GATE_PASSES, strict: true)
        else
          seconds = plan.settings.rounds ? Float::INFINITY : plan.settings.budget * BUDGET_SHARE
          Counting.new(plan, baseline, changed_files: files, deadline: Clock.now + seconds)
        end
      end

      #: () -> Integer
      def at_once = @session.plan.settings.at_once || Etc.nprocessors.clamp(2, MOST_AT_ONCE)
    end
  end
end
