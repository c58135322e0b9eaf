# frozen_string_literal: true

module Paceline
  module Init
    # Finds the ordinary writes that the forms of an app's pages offer, and tries them.
    class WriteFinder
      MAX_WRITES = 4
      MAX_TRIED = 8

      # A form may fail on one kind of page and work on another, as a reply with a limit does.
      MAX_PLACES = 2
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
        by_action = offers(pages).group_by { |route, _, _| [route.facts.controller, route.action] }
        by_action.values.first(MAX_TRIED).each do |places|
          break if trials.values.count { |trial| !trial.page.problem } >= MAX_WRITES

          route, _, form = places.fetch(0)
          same = places.select { |other, _, _| other.equal?(route) }
          trials["#{form.verb} #{route.spec}"] = try(same.first(MAX_PLACES))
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
        found.uniq! { |route, page, _| [route, page.name] }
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
      #: (Array[[Route, Page, WriteForm]]) -> WriteTrial
      def try(places)
        trials = [] #: Array[WriteTrial]
        places.each do |route, page, form|
          form.fillings.each do |fields|
            trial = WriteTrial.new(@tester, page, form.selector(route).to_s, fields)
            return trial unless trial.page.problem

            trials << trial
          end
        end
        trials.fetch(0)
      end
    end
  end
end
