# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from the app itself: from its links, then its routes, then its forms.
    class FromApp
      MAX_PAGES = 25

      # The weights of the linked pages add up to about this. A write has the weight 1.
      TOTAL_WEIGHT = 80

      # Real visitors also arrive by bookmarks and searches, so the shares are evened out.
      EVENNESS = 0.7

      # With fewer pages than this, links say little about the traffic.
      FEW = 3

      # @rbs @app: AppCopy
      # @rbs @draft: Draft
      # @rbs @routes: RoutePages

      #: (AppCopy, Draft) -> void
      def initialize(app, draft)
        @app = app
        @draft = draft
        @routes = RoutePages.new(app.routes)
      end

      #: () -> void
      def fill
        note_harmful_routes
        sign_in = SignInFinder.new(@app, @draft)
        sign_in.boot { |tester| explore(tester) }
        check_writes
        path = sign_in.path
        @draft.add(Page.new("the sign-in page", 1, path, [{}])) if path && @draft.working.empty?
        return unless @draft.working.size > 1

        @draft.notes << "The weights are guesses. " \
          "`paceline init --from LOG` takes them from real traffic."
      end

      private

      # Writes come last, so that no page depends on what they made.
      #
      #: (PageTester) -> void
      def explore(tester)
        @app.progress.step("Following its links")
        crawler = Crawler.new(tester, @app.routes)
        views = crawler.crawl
        @app.progress.step("Trying its pages")
        linked = tester.test_all(views.keys, MAX_PAGES)
        unlinked = unlinked_pages(tester, linked)
        pages = linked + unlinked
        list((working(linked).size < FEW) ? weigh_by_route(pages) : weigh_by_views(pages, views))
        @app.progress.step("Trying its forms")
        forms = views.keys.to_h { |page| [page, crawler.forms.fetch(page.name)] }
        add_writes(tester, forms.merge(form_pages(tester, unlinked)))
      end

      #: (Array[Page], Hash[Page, Float]) -> Array[Page]
      def weigh_by_views(pages, views)
        shares = views.to_h { |page, share| [page.name, (share**EVENNESS).to_f] }
        total = working(pages).sum { |page| shares.fetch(page.name, 0.0) }
        pages.map do |page|
          weight = TOTAL_WEIGHT * shares.fetch(page.name, 0.0) / total
          page.weighted([weight.round, 1].max)
        end
      end

      #: (Array[Page]) -> Array[Page]
      def weigh_by_route(pages)
        guesses = (@routes.for_users + @routes.for_staff).to_h { |page| [page.name, page.weight] }
        pages.map { |page| page.weighted(guesses.fetch(page.name, 1)) }
      end

      # Pages for staff are tried only in an app that has almost nothing else.
      #
      #: (PageTester, Array[Page]) -> Array[Page]
      def unlinked_pages(tester, linked)
        names = linked.map(&:name)
        others = @routes.for_users.reject { |page| names.include?(page.name) }
        pages = tester.test_all(others, MAX_PAGES - working(linked).size)
        return pages if working(linked + pages).size >= FEW

        pages + tester.test_all(@routes.for_staff, MAX_PAGES - FEW)
      end

      #: (Array[Page]) -> void
      def list(tried)
        listed = tried - tried.select(&:problem).drop(MAX_PAGES)
        listed.each { |page| @draft.add(page) }
        rest = (@routes.for_users + @routes.for_staff).map(&:name) - listed.map(&:name)
        return if rest.empty?

        @draft.notes << "Not listed: #{Figures.count(rest.size, "more route")}, " \
          "which failed, went untried or are for staff."
      end

      #: (PageTester, Array[Page]) -> Hash[Page, Forms]
      def form_pages(tester, pages)
        found = working(pages).to_h { |page| [page, tester.forms(page.paths.fetch(0))] }
        found.compact
      end

      #: (PageTester, Hash[Page, Forms]) -> void
      def add_writes(tester, forms)
        trials = WriteFinder.new(tester, @app.all_routes).find(forms)
        trials.each { |name, trial| @draft.add_write(name, trial.page, trial.steps) }
      end

      # The trials changed the data, and a write may break another action. So the whole scenario
      # is walked on fresh data.
      #
      #: () -> void
      def check_writes
        return if @draft.working.none?(&:writes?)

        problem = @app.boot(&:first_problem)
        @draft.leave_out_writes("after the writes, #{problem}") if problem
      end

      #: () -> void
      def note_harmful_routes
        return if @routes.harmful.empty?

        avoided = Figures.count(@routes.harmful.size, "GET route")
        @draft.notes << "Never requested, as they may sign out or change data: #{avoided}."
      end

      #: (Array[Page]) -> Array[Page]
      def working(pages) = pages.reject(&:problem)
    end
  end
end
