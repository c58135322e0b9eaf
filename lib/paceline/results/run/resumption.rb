# frozen_string_literal: true

require "time"

module Paceline
  module Run
    # Continues a stored run, if it would still measure the same thing.
    class Resumption
      # @rbs @writer: Writer

      #: (Writer) -> void
      def initialize(writer)
        @writer = writer
      end

      # `now` is what a new run would have in run.json. The stored margin, confidence and metric
      # stay, because choosing them after seeing the data would make the interval wrong.
      #
      #: (Record::json) -> void
      def begin(now)
        check(now)
        note_failure
        @writer.amend_settings(Head.new(now).plan.settings.to_h.slice("rounds", "budget"))
        @writer.amend("ending" => nil, "resumed_at" => [*@writer.head.resumed_at, Time.now.iso8601])
      end

      private

      #: (Record::json) -> void
      def check(now)
        changed = identity(@writer.head.to_h).differences(identity(now))
        return if changed.empty?

        # Errors are masked, which would garble a command that stands in for secrets.
        command = @writer.head.sources.seal ? "." : ": #{@writer.head.repeat}"
        raise InputError.new("#{@writer.dir} cannot go on, as what it measured has changed: " \
          "#{Figures.list(changed)}.", code: :cannot_resume, file: @writer.dir,
          remedy: "Put that back, or start a new run#{command}")
      end

      #: (Record::json) -> Identity
      def identity(json) = Identity.new(Head.new(@writer.as_stored(json)))

      # A round that failed is run again, and the result must say so.
      #
      #: () -> void
      def note_failure
        ending = @writer.head.ending
        return unless ending.failed?

        reason = ending.message.to_s.lines(chomp: true).first
        message = "The run failed and was resumed, and the round that failed does not count"
        @writer.note([["resumed_after_failure", "#{message}: #{reason}"]])
      end
    end
  end
end
