# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from a browser's recording: its sign-in, and one action that does
    # the rest in order.
    class FromHar
      PASSWORD = /passw|passphrase|pwd/i

      # @rbs @source: Source
      # @rbs @draft: Draft
      # @rbs @archive: Har::Archive

      #: (Source, Draft) -> void
      def initialize(source, draft)
        @source = source
        @draft = draft
        @archive = Har::Archive.new(source)
        convert
      end

      # Walks the recording once. One that began signed in gets the app's own sign-in.
      #
      #: (Workshop) -> void
      def fill_with(workshop)
        return workshop.boot { |trial| rehearse(trial) } if @draft.sign_in

        Entrance.new(workshop, @draft).enter { |trial| rehearse(trial) }
      end

      #: () -> void
      def fill
        unless @draft.sign_in
          @draft.notes << "The recording holds no sign-in, and its cookies are not kept. If it needs one, add `sign_in:`."
        end
      end

      private

      #: (Trial) -> void
      def rehearse(trial)
        problem = trial.rehearse
        @draft.notes << (problem ? "The recording fails on this app: #{problem}" : "The recording works on this app.")
      end

      #: () -> void
      def convert
        values = Har::Values.new(@draft, @archive.all.select { |entry| entry.host == @archive.host })
        attempts = @archive.entries.select { |entry| sign_in?(entry) }
        rest = @archive.entries - attempts
        if (attempt = attempts.last)
          doors, rest = rest.partition { |entry| door?(entry, attempt) }
          door = (doors & before(attempt)).last
          @draft.sign_in = steps(values, [door&.last, attempt].compact)
          rest = attempt.followers.last(1) if rest.empty?
        end
        add_action(steps(values, rest))
      end

      #: (Array[Draft::step]) -> void
      def add_action(steps)
        counts = @archive.dropped.map { |reason, count| "#{count} #{reason}" }
        left_out = " Left out: #{counts.join(", ")}." if counts.any?
        if steps.empty?
          @source.fail! "holds no request to replay.#{left_out} Record again, with the network log preserved."
        end

        @draft.actions << Action.new("the recorded visit", 1, steps)
        @draft.notes << "Read #{File.basename(@source.path)} as a HAR file " \
          "of #{Figures.count(@archive.all.size, "request")}, " \
          "made on #{@archive.host}.#{left_out}"
        if @archive.entries.any? { |entry| entry.body.upload? }
          @draft.notes << "Uploaded files are left out of their forms."
        end
      end

      #: (Har::Values, Array[Har::Entry]) -> Array[Draft::step]
      def steps(values, entries)
        steps = Har::Steps.new(values)
        entries.each { |entry| @archive.dropped["that delete a record which was there before"] += 1 unless steps.add(entry) }
        steps.list
      end

      # One password, sent to a sign-in's usual path or with little else. A sign-up
      # or a change of password sends more.
      #
      #: (Har::Entry) -> bool
      def sign_in?(entry)
        names = entry.body.values.map { |path, _| path.last.to_s }.uniq
        return false unless entry.intent == "POST" && names.grep(PASSWORD).one?
        return true if entry.path.match?(/log[-_]?[io]n|sign[-_]?in|session|auth(?!or)|token/i)

        @archive.entries.reject(&:read?).first == entry && names.size <= 5 && !entry.path.match?(/user|regist|sign|passw/i)
      end

      # Whether a request ended at the page with the sign-in form.
      #
      #: (Har::Entry, Har::Entry) -> bool
      def door?(entry, attempt)
        page = entry.last
        return false unless entry.read? && page.html?
        return true if page.path == attempt.path || page.path.match?(Caution::SIGN_IN)

        before(attempt).include?(entry) && !page.forms.posting_to(attempt.path, nil).nil?
      end

      #: (Har::Entry) -> Array[Har::Entry]
      def before(entry) = @archive.entries.take_while { |other| other != entry }
    end
  end
end
