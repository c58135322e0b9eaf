# frozen_string_literal: true

module Paceline
  module Init
    # Pages made from an app's routes and records, for what its links do not reach.
    class RoutePages
      WEIGHTS = {"show" => 5, "index" => 3}.freeze #: Hash[String, Integer]

      # The app's own routes that may sign out or change data.
      attr_reader :harmful #: Array[Route]

      # @rbs @routes: Array[Route]
      # @rbs @usable: Array[Route]

      #: (Array[Route]) -> void
      def initialize(routes)
        @routes = routes
        @harmful, harmless = routes.select { |route| route.facts.own? }.uniq(&:spec)
          .partition(&:harmful?)
        @usable = harmless.reject do |route|
          route.account_page? || route.secret? ||
            route.spec.match?(Safety::HEALTH) || route.spec.match?(Safety::ASSET)
        end
      end

      #: () -> Array[Page]
      def for_users
        return [Page.new("/", 1, "/", [{}])] if @usable.empty?

        pages(@usable.reject(&:staff?))
      end

      #: () -> Array[Page]
      def for_staff = pages(@usable.select(&:staff?))

      private

      #: (Array[Route]) -> Array[Page]
      def pages(routes)
        routes.sort_by.with_index { |route, index| [rank(route), index] }.map { page(_1) }
      end

      # The pages that most visitors see come first, because a large app has too many routes.
      #
      #: (Route) -> Array[Integer]
      def rank(route)
        return [0] if route.spec == "/"

        drawbacks = [route.spec.include?("setting"), !WEIGHTS.key?(route.action), route.rows.empty?]
        [1, *drawbacks.map { _1 ? 1 : 0 }, -popularity(route), route.spec.count("/")]
      end

      # A controller with many records, or with many routes, is likely a busy one.
      #
      #: (Route) -> Integer
      def popularity(route)
        siblings = @routes.select { |other| other.facts.controller == route.facts.controller }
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
    end
  end
end
