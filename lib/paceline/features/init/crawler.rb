# frozen_string_literal: true

require "set"

module Paceline
  module Init
    # Follows an app's links from its root, to find real paths and to weigh them. Links with the
    # same route and the same names in their query are one kind of page.
    class Crawler
      ROOT = "/"
      MAX_KINDS = 40
      SECONDS = 60

      # It reads this many pages of a kind, and gives up on the kind after `MAX_TRIES` requests.
      SAMPLES = 2
      MAX_TRIES = 4

      # Visitors seldom sort, filter, open a form or change their settings.
      SELDOM = 0.3
      SELDOM_SEEN = %r{\?|/(new|edit|copy|account|preferences)\z|/settings}
      DOWNLOAD = /\.(?:json|xml|csv|atom|rss|pdf|txt|ics|md|zip|gz|diff|patch)\z/

      # The forms on one page of each kind that works, by the kind's name.
      attr_reader :forms #: Hash[String, Forms]

      # @rbs @tester: PageTester
      # @rbs @routed: bool
      # @rbs @router: Log::Router
      # @rbs @tally: Log::Tally
      # @rbs @graph: LinkGraph
      # @rbs @groups: Hash[String, Log::Group]
      # @rbs @kinds: Hash[String, String?]
      # @rbs @tried: Set[String]
      # @rbs @forwarding: Set[String]
      # @rbs @reached: Set[String]
      # @rbs @words: Array[String]

      #: (PageTester, Array[Route]) -> void
      def initialize(tester, routes)
        @tester = tester
        @routed = routes.any?
        @router = Log::Router.new(routes)
        @tally = Log::Tally.new(@router)
        @graph = LinkGraph.new(ROOT)
        @groups = {}
        @kinds = {}
        @forms = {}
        @tried = Set.new
        @forwarding = Set.new
        @reached = Set.new
        @words = []
      end

      # The pages that it met and their shares of the views, the most seen first.
      # Of the queries for one route, only the most seen is kept.
      #
      #: () -> Hash[Page, Float]
      def crawl
        follow_links
        views = @graph.views.select { |kind, _| page?(kind) }
        kinds = views.keys.uniq { |kind| kind[/\A[^?]*\??/] }
        kinds.to_h { |kind| [page(kind), views.fetch(kind)] }
      end

      private

      # The most seen kind comes next, because a large app has too many.
      #
      #: () -> void
      def follow_links
        return unless kind_of(ROOT)

        deadline = Clock.now + SECONDS
        while @tried.size < MAX_KINDS && Clock.now < deadline
          kind = @graph.views.keys.find { |other| !@tried.include?(other) }
          break unless kind

          @tried << kind
          read_samples(kind)
        end
      end

      #: (String) -> void
      def read_samples(kind)
        paths = page(kind).paths.first(MAX_TRIES)
        paths.lazy.select { |path| read(kind, path) }.first(SAMPLES)
      end

      # Returns false if the path gives no HTML page.
      #
      #: (String, String) -> bool
      def read(kind, path)
        shown = @tester.open(path)
        return false unless shown&.html?

        if own_page?(kind, path, shown.path)
          document = Forms.parse(shown.text)
          @forms[kind] ||= Forms.new(document)
          links = Links.new(document)
          @words |= links.words
          @graph.add(kind, appeals(links.to_a(@words), shown.path).except(kind))
          @reached << Url.path(shown.path)
        else
          @forwarding << kind
          @graph.add(kind, appeals([Links::Link.new(shown.path, 1.0)], ROOT))
        end
        true
      end

      # A link that redirects still counts as a page if it leads to a record's own page.
      # Otherwise its visitors count for the page that it leads to.
      #
      #: (String, String, String) -> bool
      def own_page?(kind, asked, shown)
        return true if kind == ROOT || asked == shown || Url.longer_form?(asked, shown)
        return false if kind.include?("?") || @reached.include?(Url.path(shown))

        [kind, kind_of(shown).to_s].all?(Route::PARAMETER)
      end

      # A list of 25 records draws more visitors than one link, but not 25 times as many.
      #
      #: (Array[Links::Link], String) -> Hash[String, Float]
      def appeals(links, from)
        by_kind = {} #: Hash[String, Hash[String, Float]]
        links.each do |link|
          target = @tester.path_of(link.url, from)
          kind = target && kind_of(target)
          next unless target && kind

          targets = (by_kind[kind] ||= {})
          targets[target] = [targets.fetch(target, 0.0), link.appeal].max
        end
        by_kind.to_h do |kind, targets|
          appeal = targets.values.sum / Math.sqrt(targets.size)
          [kind, kind.match?(SELDOM_SEEN) ? appeal * SELDOM : appeal]
        end
      end

      # Nil for a link that must not be followed, or is not worth it.
      #
      #: (String) -> String?
      def kind_of(target)
        @kinds.fetch(target) do
          group = @tally.count("GET", target, nil) if wanted?(Url.path(target))
          @groups[group.name] ||= group if group
          @kinds[target] = group&.name
        end
      end

      #: (String) -> bool
      def wanted?(path)
        return true if path == ROOT
        return false if path.match?(DOWNLOAD)

        spec = @router.spec(path)
        !(@router.route(spec) || Route.new(spec)).staff?
      end

      # A kind that was not tried, or that only forwards its visitors, is no page. Nor is a path
      # that no controller serves, such as a mounted dashboard or a file in public/.
      #
      #: (String) -> bool
      def page?(kind)
        return false unless forms.key?(kind) && !@forwarding.include?(kind)

        !@routed || !@router.route(@groups.fetch(kind).spec).nil?
      end

      #: (String) -> Page
      def page(kind)
        group = @groups.fetch(kind)
        page = group.page(1, [])
        page.problem ? page : page.with(page.rows.uniq)
      end
    end
  end
end
