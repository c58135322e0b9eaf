# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from a browser's recording: its sign-in, and one action that does
    # the rest in order.
    class FromHar
      PASSWORD = /passw|passphrase|pwd/i
      SIGN_IN_PATH = /log[-_]?[io]n|sign[-_]?in|session|auth(?!or)|token/i
      ACCOUNT_PATH = /user|regist|sign|passw/i

      # @rbs @input: InputFile
      # @rbs @draft: Draft
      # @rbs @archive: Har::Archive

      #: (InputFile, Draft) -> void
      def initialize(input, draft)
        @input = input
        @draft = draft
        @archive = Har::Archive.new(input)
        convert
      end

      # Replays the recording once. If it has no sign-in, the app's own sign-in is used.
      #
      #: (AppCopy) -> void
      def fill_with(app)
        return app.boot { |tester| replay(tester) } if @draft.sign_in

        SignInFinder.new(app, @draft).boot { |tester| replay(tester) }
      end

      #: () -> void
      def fill
        return if @draft.sign_in

        @draft.notes << "The recording holds no sign-in, and its cookies are not kept. " \
          "If it needs one, add `sign_in:`."
      end

      private

      #: (PageTester) -> void
      def replay(tester)
        problem = tester.first_problem
        outcome = problem ? "fails on this app: #{problem}" : "works on this app."
        @draft.notes << "The recording #{outcome}"
      end

      #: () -> void
      def convert
        own = @archive.all.select { |entry| entry.host == @archive.host }
        templates = Har::Templates.new(@draft, own)
        attempts = @archive.entries.select { |entry| sign_in?(entry) }
        rest = @archive.entries - attempts
        if (attempt = attempts.last)
          form_pages, rest = rest.partition { |entry| sign_in_page?(entry, attempt) }
          form_page = (form_pages & before(attempt)).last
          @draft.sign_in = steps(templates, [form_page&.last, attempt].compact)
          rest = attempt.redirects.last(1) if rest.empty?
        end
        add_action(steps(templates, rest))
      end

      #: (Array[Draft::step]) -> void
      def add_action(steps)
        counts = @archive.dropped.map { |reason, count| "#{count} #{reason}" }
        left_out = " Left out: #{counts.join(", ")}." if counts.any?
        if steps.empty?
          @input.fail! "holds no request to replay.#{left_out} " \
            "Record again, with the network log preserved."
        end

        @draft.actions << Action.new("the recorded visit", 1, steps)
        @draft.notes << "Read #{File.basename(@input.path)} as a HAR file " \
          "of #{Figures.count(@archive.all.size, "request")}, " \
          "made on #{@archive.host}.#{left_out}"
        if @archive.entries.any? { |entry| entry.body.upload? }
          @draft.notes << "Uploaded files are left out of their forms."
        end
      end

      #: (Har::Templates, Array[Har::Entry]) -> Array[Draft::step]
      def steps(templates, entries)
        steps = Har::Steps.new(templates)
        entries.each do |entry|
          if steps.deletes_old_record?(entry)
            @archive.dropped["that delete a record which was there before"] += 1
          else
            steps.add(entry)
          end
        end
        steps.list
      end

      # A sign-in sends one password, either to a usual path or with few other fields. A sign-up
      # or a change of password sends more.
      #
      #: (Har::Entry) -> bool
      def sign_in?(entry)
        names = entry.body.values.map { |path, _| path.last.to_s }.uniq
        return false unless entry.rails_verb == "POST" && names.grep(PASSWORD).one?
        return true if entry.path.match?(SIGN_IN_PATH)

        first_write = @archive.entries.reject(&:read?).first
        entry == first_write && names.size <= 5 && !entry.path.match?(ACCOUNT_PATH)
      end

      # Whether a request ended at the page with the sign-in form.
      #
      #: (Har::Entry, Har::Entry) -> bool
      def sign_in_page?(entry, attempt)
        page = entry.last
        return false unless entry.read? && page.html?
        return true if page.path == attempt.path || page.path.match?(Safety::SIGN_IN)

        before(attempt).include?(entry) && !page.forms.posting_to(attempt.path, nil).nil?
      end

      #: (Har::Entry) -> Array[Har::Entry]
      def before(entry) = @archive.entries.take_while { |other| other != entry }
    end
  end
end
