# frozen_string_literal: true

module Paceline
  module Init
    # Finds out whether a form, filled in one way, saves something each time that it is sent.
    # One failed request ends a comparison, and a run sends a write many times. So the trial
    # repeats it, to meet rate limits and forms that work only once.
    class WriteTrial
      WRITES = 12
      MAX_ROWS = 5
      MAX_FAILURES = 2
      REDIRECTS = [302, 303].freeze #: Array[Integer]

      # The form's page, with the rows that work or with the problem.
      attr_reader :page #: Page

      # @rbs @tester: PageTester
      # @rbs @selector: String
      # @rbs @fields: Hash[String, String]
      # @rbs @redirects: bool
      # @rbs @status: Integer

      #: (PageTester, Page, String, Hash[String, String]) -> void
      def initialize(tester, page, selector, fields)
        @tester = tester
        @selector = selector
        @fields = fields
        @redirects = false
        @status = 200
        @page = try(page)
      end

      # The steps that follow the `get` of the form's page. An app may reject a write with
      # status 200, so they expect what the app answered when it saved.
      #
      #: () -> Array[Draft::step]
      def steps
        submit = {"submit" => @selector} #: Draft::step
        submit["with"] = @fields if @fields.any?
        return [submit] if page.problem
        return [submit.merge("expect" => {"status" => @status})] unless @redirects

        capture = {"next_page" => {"header" => "Location"}}
        submit = submit.merge("expect" => {"status" => REDIRECTS}, "capture" => capture)
        [submit, {"get" => "{{next_page}}"}]
      end

      private

      #: (Page) -> Page
      def try(page)
        problems = {} #: Hash[Page::row, String?]
        page.rows.uniq.first(MAX_ROWS).each do |row|
          problems[row] = send_once(page.path(row))
          break if problems.size >= MAX_FAILURES && problems.values.all?
        end
        good = problems.keys.reject { |row| problems[row] }
        return page.left_out(problems.values.first.to_s) if good.empty?

        again = good.cycle.first(WRITES - good.size)
        problem = again.lazy.filter_map { |row| send_once(page.path(row)) }.first
        problem ? page.left_out("it worked at first, but then #{problem}") : page.with(good)
      end

      # Returns the problem, if there is one.
      #
      #: (String) -> String?
      def send_once(path)
        answer = @tester.submit(path, @selector, @fields)
        return answer.problem if answer.problem

        @status = answer.status
        @redirects = REDIRECTS.include?(@status)
        "the app did not show that it saved anything." unless saved?(answer, path)
      end

      # A form that is shown again with its errors also holds the words. So they must be on a
      # page that was requested afterwards, or in an answer that is no page.
      #
      #: (PageTester::Answer, String) -> bool
      def saved?(answer, path)
        shown = answer.page
        return @redirects || !shown&.html? if answer.words.empty?

        texts = [shown].compact.select { |page| @redirects || !page.html? }.map(&:text)
        return true if texts.any? { |text| holds?(text, answer.words) }

        holds?(@tester.open(path)&.text.to_s, answer.words)
      end

      #: (String, Array[String]) -> bool
      def holds?(text, words) = words.any? { |phrase| text.downcase.include?(phrase) }
    end
  end
end
