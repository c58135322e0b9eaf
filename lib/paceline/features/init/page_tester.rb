# frozen_string_literal: true

require "set"

module Paceline
  module Init
    # Tries pages on the booted app, so that a draft holds only what works.
    class PageTester
      # A page is given up after this many failures with no success.
      MAX_FAILURES = 8

      # A slow page keeps only the values that there was time to try.
      SECONDS = 1.0
      MIN_TRIES = 5

      # A page whose frame is broken would fail in the scenario too.
      FRAMES = Scenario::FrameChoice.new(0) #: Scenario::FrameChoice

      # What the app answered to a form.
      class Answer
        attr_reader :problem #: String?

        # The status of the answer itself, before any redirect was followed.
        attr_reader :status #: Integer
        attr_reader :page #: Scenario::Page?

        # The filler text that was sent.
        attr_reader :words #: Array[String]

        #: (String?, Integer, Scenario::Page?, Array[String]) -> void
        def initialize(problem, status, page, words)
          @problem = problem
          @status = status
          @page = page
          @words = words
        end
      end

      # @rbs @subject: Subjects::App
      # @rbs @plan: Plan::Experiment
      # @rbs @reached: Set[String]
      # @rbs @last: Load::Exchange?
      # @rbs @write_status: Integer?
      # @rbs @seed: Integer

      #: (Subjects::App, Plan::Experiment) -> void
      def initialize(subject, plan)
        @subject = subject
        @plan = plan
        @seed = 0
        @reached = Set.new
      end

      # Tests pages until `limit` of them work. Each comes back with the rows that work, or with
      # its problem. A second request finds the pages that work only once.
      #
      #: (Array[Page], Integer) -> Array[Page]
      def test_all(pages, limit)
        tried = [] #: Array[Page]
        pages.each do |page|
          break if tried.count { |other| !other.problem } >= limit

          tried << (page.problem ? page : try(page))
        end
        tried.map do |page|
          problem = get(page.paths.fetch(0)) unless page.problem
          problem ? page.left_out("it worked once, but then #{problem}") : page
        end
      end

      # The page that a path leads to, or nil if the request fails.
      #
      #: (String) -> Scenario::Page?
      def open(path) = get(path) ? nil : last_page

      #: (String) -> Forms?
      def forms(path)
        page = self.open(path)
        Forms.new(Forms.parse(page.text)) if page
      end

      # Where a link on the page `from` leads, or nil if that is another site.
      #
      #: (String, String) -> String?
      def path_of(url, from) = @last&.visit&.user&.target&.path_of(url, from)

      # Opens a page and sends its form. The values may hold `{{words N}}`.
      #
      #: (String, String, Hash[String, String]) -> Answer
      def submit(path, selector, fields)
        with = fields.transform_values { |value| Scenario::Template.new(value) }
        target = Scenario::Template.new(selector)
        step = Scenario::Step.new(verb: "submit", target: target, endpoint: 0, with: with.to_a,
          frames: FRAMES)
        @write_status = nil
        problem = walk(Scenario::Action.new(name: path, weight: 1.0, steps: [get_step(path), step]))
        draws = @last&.visit&.draws
        fillers = with.values.reject { |value| value.placeholders.empty? }
        words = draws ? fillers.map { |value| value.text(draws) } : [] #: Array[String]
        Answer.new(problem, @write_status.to_i, last_page, words)
      end

      # The first problem in the draft's own actions, if there is one. Writes go first,
      # because they may break the others.
      #
      #: () -> String?
      def first_problem
        actions = @plan.scenario.actions
        (actions.select(&:writes?) + actions).lazy.filter_map { |action| walk(action) }.first
      end

      private

      #: (Page) -> Page
      def try(page)
        good, problem = working(page, page.rows)
        good, = working(page, page.fallback_rows) if good.empty?
        good.empty? ? page.left_out(problem.to_s) : page.with(good)
      end

      #: (Page, Array[Page::row]) -> [Array[Page::row], String?]
      def working(page, rows)
        deadline = Clock.now + SECONDS
        before = @reached.dup
        problems = {} #: Hash[Page::row, String?]
        rows.uniq.each do |row|
          path = page.path(row)
          problems[row] = get(path) || redirect_problem(path, before)
          break if problems.size >= MAX_FAILURES && problems.values.all?
          break if problems.size >= MIN_TRIES && Clock.now > deadline && !problems.values.all?
          break if problems[row] && @last&.response.nil?
        end
        [rows.select { |row| problems.key?(row) && !problems[row] }, problems.values.first]
      end

      # Apps often refuse access with a redirect, which would look like a fast page.
      #
      #: (String, Set[String]) -> String?
      def redirect_problem(asked, known)
        shown = Url.path(last_page&.path.to_s)
        @reached << shown
        return if shown == Url.path(asked) || Url.longer_form?(asked, shown)

        "it only redirects to #{shown}." if known.include?(shown) || Safety.account_page?(shown)
      end

      #: () -> Scenario::Page?
      def last_page = @last&.visit&.page

      #: (String) -> String?
      def get(path) = walk(Scenario::Action.new(name: path, weight: 1.0, steps: [get_step(path)]))

      #: (String) -> Scenario::Step
      def get_step(path)
        Scenario::Step.new(verb: "get", target: Scenario::Template.new(path), endpoint: 0,
          frames: FRAMES)
      end

      #: (Scenario::Action) -> String?
      def walk(action)
        problem = nil #: String?
        @subject.walk(action, @seed += 1) do |sample, exchange|
          @last = exchange
          @write_status ||= sample.status unless exchange.request.verb == "GET"
          problem = explain(sample, exchange) unless sample.ok?
        end
        problem
      end

      # Why a request failed, short enough for a comment in paceline.yml.
      #
      #: (Load::Sample, Load::Exchange) -> String
      def explain(sample, exchange)
        failure = exchange.failure
        signed_out = failure.is_a?(Scenario::NotSignedIn) && exchange.request.verb == "GET"
        reason = signed_out ? "it needs a sign-in" : [exchange.outcome, *failure&.detail].join(": ")
        @plan.secrets.scrub("#{reason}.\n#{sample.server_note}")[0, 300].to_s.strip
      end
    end
  end
end
