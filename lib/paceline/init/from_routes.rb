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
          tried.each { |page| @draft.add(page) }
          @draft.example = example(trial, tried)
          @draft.notes << "#{Report::Figures.count(pages.size - tried.size, "more route")} went untried, as #{MOST} work." if pages.size > tried.size
        end
        entrance.path&.then { |path| @draft.add(Page.new("the sign-in page", 1, path, [{}])) if @draft.working.empty? }
        @draft.notes << "The weights are guesses. `paceline init --from LOG` takes them from real traffic." if @draft.working.size > 1
      end

      private

      #: () -> Array[Page]
      def candidates
        harmful, harmless = @workshop.routes.select(&:own?).uniq(&:spec).partition(&:harmful?)
        @draft.notes << "Never requested, as they may sign out or change data: #{Report::Figures.count(harmful.size, "GET route")}." if harmful.any?
        routes = harmless.reject { |route| route.entrance? || route.secret? || route.spec.match?(Caution::HEALTH) || route.spec.match?(Caution::ASSET) }
        return [Page.new("home", 1, "/", [{}])] if routes.empty?

        routes.sort_by.with_index { |route, index| [rank(route), index] }.map { |route| page(route) }
      end

      # What most visitors see comes first, since a large app has more than fits.
      #
      #: (Route) -> Array[Integer]
      def rank(route)
        return [0] if route.spec == "/"

        [1, route.spec.match?(/admin|setting/) ? 1 : 0, WEIGHTS.key?(route.action) ? 0 : 1, route.rows.empty? ? 1 : 0, -busy(route), route.spec.count("/")]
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
        Page.new(route.spec, (route.spec == "/") ? 5 : WEIGHTS.fetch(route.action, 1), route.pattern, route.rows, problem: problem)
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
