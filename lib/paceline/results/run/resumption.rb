# frozen_string_literal: true

require "time"

module Paceline
  module Run
    # Takes up a stored run again, if it would still measure the same thing.
    class Resumption
      # @rbs @writer: Writer

      #: (Writer) -> void
      def initialize(writer)
        @writer = writer
      end

      # `now` is what a new run would have in run.json. The stored margin, confidence
      # and metric stay: to choose them anew, with the data in sight, would break the interval.
      #
      #: (Hash[String, untyped]) -> void
      def begin(now)
        check(now)
        note_failure
        plan = @writer.head.fetch("plan")
        settings = plan.fetch("settings").merge(now.fetch("plan").fetch("settings").slice("rounds", "budget"))
        @writer.amend("plan" => plan.merge("settings" => settings), "ending" => nil,
          "resumed_at" => [*@writer.head["resumed_at"], Time.now.iso8601])
      end

      private

      #: (Hash[String, untyped]) -> void
      def check(now)
        before = Identity.new(@writer.as_stored(@writer.head))
        changed = before.differences(Identity.new(@writer.as_stored(now)))
        return if changed.empty?

        raise InputError, "#{@writer.dir} cannot go on, as what it measured has changed: #{Figures.list(changed)}. " \
          "Put that back, or start a new run: #{@writer.head["repeat"]}"
      end

      # A round that failed is run again, and the result must not hide that it was.
      #
      #: () -> void
      def note_failure
        ending = @writer.head["ending"].to_h
        return unless ending["status"] == "failed"

        reason = ending["message"].to_s.lines.first.to_s.chomp
        message = "The run failed and was resumed, and the round that failed does not count: #{reason}"
        @writer.note([["resumed_after_failure", message]])
      end
    end
  end
end
