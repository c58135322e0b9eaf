# frozen_string_literal: true

module Paceline
  module Growth
    # Marks a run whose variants differ in size, and times their queries before the rounds.
    class Survey
      BUDGET_SHARE = 0.25

      # @rbs @session: Session

      #: (Session) -> void
      def initialize(session)
        @session = session
      end

      # A resumed run keeps what it has.
      #
      #: (queries: bool) -> void
      def take(queries:)
        head = @session.writer.head
        ends = Series.among(head.plan.variants).flat_map { |one| [one.smallest, one.largest] }
        return if ends.empty? || head.raw("growth")

        times = queries ? time(ends.map(&:name).uniq) : {} #: Hash[String, untyped]
        @session.writer.amend("growth" => {"queries" => times})
      end

      private

      # One variant at a time, so that they do not slow each other.
      #
      #: (Array[String]) -> Hash[String, Array[Run::Record::json]]
      def time(names)
        @session.progress.step("Timing the queries at each size")
        plan = @session.plan
        seconds = plan.settings.budget * BUDGET_SHARE / names.size
        @session.apps.select { |app| names.include?(app.name) }.to_h do |app|
          [app.name, QueryTimer.new(app, plan).time(Clock.now + seconds)]
        end
      rescue Error => error
        reason = error.message.lines.first.to_s.strip
        @session.writer.note([["not_counted", "The queries could not be timed: #{reason}"]])
        {}
      end
    end
  end
end
