# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from an app's routes and records.
    class FromRoutes
      MAX_ACTIONS = 25
      WEIGHTS = {"show" => 5, "index" => 3}.freeze #: Hash[String, Integer]

      # @rbs @app: AppCopy
      # @rbs @draft: Draft

      #: (AppCopy, Draft) -> void
      def initialize(app, draft)
        @app = app
        @draft = draft
      end

      #: () -> void
      def fill
        pages = candidates
        sign_in = SignInFinder.new(@app, @draft)
        sign_in.boot do |tester|
          tried = tester.test_all(pages, MAX_ACTIONS)
          list(tried, pages.size)
          @draft.example = example(tester, tried)
        end
        path = sign_in.path
        @draft.add(Page.new("the sign-in page", 1, path, [{}])) if path && @draft.working.empty?
        if @draft.working.size > 1
          @draft.notes << "The weights are guesses. " \
            "`paceline init --from LOG` takes them from real traffic."
        end
      end

      private

      #: (Array[Page], Integer) -> void
      def list(tried, total)
        listed = tried - tried.select(&:problem).drop(MAX_ACTIONS)
        listed.each { |page| @draft.add(page) }
        return if listed.size == total

        rest = Figures.count(total - listed.size, "more route")
        @draft.notes << "Not listed: #{rest}, which failed or went untried."
      end

      #: () -> Array[Page]
      def candidates
        routes = harmless_routes.reject do |route|
          route.account_page? || route.secret? ||
            route.spec.match?(Safety::HEALTH) || route.spec.match?(Safety::ASSET)
        end
        return [Page.new("home", 1, "/", [{}])] if routes.empty?

        routes.sort_by.with_index { |route, index| [rank(route), index] }.map { page(_1) }
      end

      #: () -> Array[Route]
      def harmless_routes
        own = @app.routes.select { |route| route.facts.own? }.uniq(&:spec)
        harmful, harmless = own.partition(&:harmful?)
        if harmful.any?
          avoided = Figures.count(harmful.size, "GET route")
          @draft.notes << "Never requested, as they may sign out or change data: #{avoided}."
        end
        harmless
      end

      # The pages that most visitors see come first, because a large app has too many routes.
      #
      #: (Route) -> Array[Integer]
      def rank(route)
        return [0] if route.spec == "/"

        drawbacks = [
          route.spec.match?(/admin|setting/), !WEIGHTS.key?(route.action), route.rows.empty?
        ]
        [1, *drawbacks.map { _1 ? 1 : 0 }, -popularity(route), route.spec.count("/")]
      end

      # A controller with many records, or with many routes, is likely a busy one.
      #
      #: (Route) -> Integer
      def popularity(route)
        siblings = @app.routes.select { |other| other.facts.controller == route.facts.controller }
        siblings.map { |other| [other.rows.size, AppCopy::RECORDS].min }.max.to_i + siblings.size
      end

      #: (Route) -> Page
      def page(route)
        parameters = route.parameters.map { |name| ":#{name}" }.join(" and ")
        problem = "no record gives its #{parameters}." if route.rows.empty?
        Page.new(route.spec, weight(route), route.pattern, route.rows, problem: problem)
      end

      # A `show` with no parameter, such as a search form, is not a main page.
      #
      #: (Route) -> Integer
      def weight(route)
        return WEIGHTS.fetch("show") if route.spec == "/"

        (route.action == "show" && route.parameters.empty?) ? 1 : WEIGHTS.fetch(route.action, 1)
      end

      #: (PageTester, Array[Page]) -> Array[Draft::step]?
      def example(tester, pages)
        pages.reject(&:problem).map { |page| page.paths.fetch(0) }.grep(%r{/new\z}).each do |path|
          submit = tester.forms(path)&.write
          return [{"get" => path}, submit] if submit
        end
        nil
      end
    end
  end
end
