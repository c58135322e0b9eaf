# frozen_string_literal: true

module Paceline
  module Init
    # Finds the ordinary writes that the forms of an app's pages offer, and tries them.
    class WriteFinder
      MAX_WRITES = 4
      MAX_TRIED = 8
      SETTINGS = /setting|preference|account/

      # @rbs @tester: PageTester
      # @rbs @routes: Array[Route]

      #: (PageTester, Array[Route]) -> void
      def initialize(tester, routes)
        @tester = tester
        @routes = routes
      end

      # One trial for each route, by the route's name. The most seen pages must come first.
      #
      #: (Hash[Page, Forms]) -> Hash[String, WriteTrial]
      def find(pages)
        trials = {} #: Hash[String, WriteTrial]
        offers(pages).first(MAX_TRIED).each do |route, page, form|
          break if trials.values.count { |trial| !trial.page.problem } >= MAX_WRITES

          trials["#{form.verb} #{route.spec}"] = try(page, form, form.selector(route).to_s)
        end
        trials
      end

      private

      # Forms with text come before those that are only a button.
      #
      #: (Hash[Page, Forms]) -> Array[[Route, Page, WriteForm]]
      def offers(pages)
        found = [] #: Array[[Route, Page, WriteForm]]
        pages.each do |page, forms|
          next if page.name.match?(SETTINGS)

          forms.writes.each do |form|
            route = route(form, page.paths.fetch(0))
            found << [route, page, form] if route && usable?(form, route)
          end
        end
        found.uniq! { |route, _, _| [route.facts.controller, route.action] }
        found.partition { |_, _, form| form.fillings.fetch(0).any? }.flatten(1)
      end

      #: (WriteForm, String) -> Route?
      def route(form, from)
        target = @tester.path_of(form.action, from)
        return unless target

        path = Url.path(target).sub(Log::Router::FORMAT, "")
        @routes.find { |route| route.accepts?(form.verb) && route.match?(path) }
      end

      # A button that does not create a record is most often a switch, such as "hide".
      #
      #: (WriteForm, Route) -> bool
      def usable?(form, route)
        return false unless route.ordinary_write? && form.ordinary? && form.selector(route)

        fields = form.fillings.first
        !fields.nil? && (fields.any? || route.action == "create")
      end

      # The first way to fill in the form that works, or else the first that failed.
      #
      #: (Page, WriteForm, String) -> WriteTrial
      def try(page, form, selector)
        trials = [] #: Array[WriteTrial]
        form.fillings.each do |fields|
          trial = WriteTrial.new(@tester, page, selector, fields)
          return trial unless trial.page.problem

          trials << trial
        end
        trials.fetch(0)
      end
    end
  end
end
