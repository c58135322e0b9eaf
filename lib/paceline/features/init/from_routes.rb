# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from an app's routes and records.
    class FromRoutes
      MOST = 25
      WEIGHTS = {"show" => 5, "index" => 3}.freeze #: Hash[String, Integer]

      # @rbs @workshop: Workshop
      # @rbs @draft: Draft

      #: (Workshop, Draft) -> void
      def initialize(workshop, draft)
        @workshop = workshop
        @draft = draft
      end

      #: () -> void
      def fill
        pages = candidates
        entrance = Entrance.new(@workshop, @draft)
        entrance.enter do |trial|
          tried = trial.sift(pages, MOST)
          list(tried, pages.size)
          @draft.example = example(trial, tried)
        end
        entrance.path&.then { |path| @draft.add(Page.new("the sign-in page", 1, path, [{}])) if @draft.working.empty? }
        if @draft.working.size > 1
          @draft.notes << "The weights are guesses. `paceline init --from LOG` takes them from real traffic."
        end
      end

      private

      #: (Array[Page], Integer) -> void
      def list(tried, total)
        listed = tried - tried.select(&:problem).drop(MOST)
        listed.each { |page| @draft.add(page) }
        return if listed.size == total

        @draft.notes << "Not listed: #{Figures.count(total - listed.size, "more route")}, which failed or went untried."
      end

      #: () -> Array[Page]
      def candidates
        harmful, harmless = @workshop.routes.select(&:own?).uniq(&:spec).partition(&:harmful?)
        avoided = Figures.count(harmful.size, "GET route")
        @draft.notes << "Never requested, as they may sign out or change data: #{avoided}." if harmful.any?
        routes = harmless.reject do |route|
          route.entrance? || route.secret? || route.spec.match?(Caution::HEALTH) || route.spec.match?(Caution::ASSET)
        end
        return [Page.new("home", 1, "/", [{}])] if routes.empty?

        routes.sort_by.with_index { |route, index| [rank(route), index] }.map { |route| page(route) }
      end

      # What most visitors see comes first, since a large app has more than fits.
      #
      #: (Route) -> Array[Integer]
      def rank(route)
        return [0] if route.spec == "/"

        drawbacks = [route.spec.match?(/admin|setting/), !WEIGHTS.key?(route.action), route.rows.empty?]
        [1, *drawbacks.map { |drawback| drawback ? 1 : 0 }, -busy(route), route.spec.count("/")]
      end

      # A controller with many records, or with many routes, is likely a busy one.
      #
      #: (Route) -> Integer
      def busy(route)
        siblings = @workshop.routes.select { |other| other.handler[/.*#/] == route.handler[/.*#/] }
        siblings.map { |other| [other.rows.size, Workshop::RECORDS].min }.max.to_i + siblings.size
      end

      #: (Route) -> Page
      def page(route)
        problem = "no record gives its #{route.parameters.map { |name| ":#{name}" }.join(" and ")}." if route.rows.empty?
        Page.new(route.spec, weight(route), route.pattern, route.rows, problem: problem)
      end

      # A `show` with no record, such as a search form, is no main page.
      #
      #: (Route) -> Integer
      def weight(route)
        return WEIGHTS.fetch("show") if route.spec == "/"

        (route.action == "show" && route.parameters.empty?) ? 1 : WEIGHTS.fetch(route.action, 1)
      end

      #: (Trial, Array[Page]) -> Array[Draft::step]?
      def example(trial, pages)
        pages.reject(&:problem).map { |page| page.paths.fetch(0) }.grep(%r{/new\z}).each do |path|
          submit = trial.show(path)&.then { |page| Forms.new(page.text).write }
          return [{"get" => path}, submit] if submit
        end
        nil
      end
    end
  end
end
