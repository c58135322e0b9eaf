# frozen_string_literal: true

require "set"

module Paceline
  module Init
    # Tries pages on the booted app, so that a draft holds only what works.
    class PageTester
      # A page is given up after this many failures with no success.
      MAX_FAILURES = 8

      # A slow page keeps only the values that there was time to try.
      SECONDS = 2.0
      MIN_TRIES = 5

      # @rbs @subject: Subjects::App
      # @rbs @plan: Plan::Experiment
      # @rbs @progress: Experiment::Progress
      # @rbs @reached: Set[String]
      # @rbs @last: Load::Exchange?
      # @rbs @redirected: bool

      #: (Subjects::App, Plan::Experiment, Experiment::Progress) -> void
      def initialize(subject, plan, progress)
        @subject = subject
        @plan = plan
        @progress = progress
        @reached = Set.new
      end

      # Tests pages until `limit` of them work. Each comes back with the rows that work, or with
      # its problem. A second request finds the pages that work only once.
      #
      #: (Array[Page], Integer) -> Array[Page]
      def test_all(pages, limit)
        @progress.step("Trying its pages")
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

      # The forms of the page at a path, or nil if the request fails.
      #
      #: (String) -> Forms?
      def forms(path)
        page = @last&.visit&.page unless get(path)
        Forms.new(page.text) if page
      end

      # The first problem in the draft's own actions, if there is one.
      #
      #: () -> String?
      def first_problem = @plan.scenario.actions.filter_map { |action| walk(action) }.first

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
          problems[row] = get(page.path(row)) || redirect_problem(before)
          break if problems.size >= MAX_FAILURES && problems.values.all?
          break if problems.size >= MIN_TRIES && Clock.now > deadline && !problems.values.all?
          break if problems[row] && @last&.response.nil?
        end
        [rows.select { |row| problems.key?(row) && !problems[row] }, problems.values.first]
      end

      # Apps often refuse access with a redirect, which would look like a fast page.
      #
      #: (Set[String]) -> String?
      def redirect_problem(known)
        path = @last&.request&.path.to_s.sub(/\?.*/, "")
        @reached << path
        refused = @redirected && (known.include?(path) || Safety.account_page?(path))
        "it only redirects to #{path}." if refused
      end

      #: (String) -> String?
      def get(path)
        step = Scenario::Step.new(verb: "get", target: Scenario::Template.new(path), endpoint: 0)
        walk(Scenario::Action.new(name: path, weight: 1.0, steps: [step]))
      end

      #: (Scenario::Action) -> String?
      def walk(action)
        problem = nil #: String?
        @subject.walk(action, 1) do |sample, exchange|
          @last = exchange
          @redirected = sample.redirected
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
