# frozen_string_literal: true

module Paceline
  module Init
    # The links and search forms of a page, and how likely a visitor is to use each.
    class Links
      # An `appeal` of 1 is that of an ordinary link in the page's content.
      class Link
        attr_reader :url #: String
        attr_reader :appeal #: Float

        #: (String, Float) -> void
        def initialize(url, appeal)
          @url = url
          @appeal = appeal
        end
      end

      # JavaScript sends these with another method, asks first, or expects no page.
      NOT_A_VISIT = %w[
        data-method data-turbo-method data-confirm data-turbo-confirm data-remote
        data-turbo-stream download
      ].freeze #: Array[String]

      # The appeal of a link, by the tag, id or role of an element around it.
      PLACES = {
        /footer|contentinfo/i => 0.1, /\bnav|header|menu|aside|sidebar/i => 0.5
      }.freeze #: Hash[Regexp, Float]
      SEARCH_FIELD = "input[name][type=search], input[name][type=text], input[name]:not([type])"
      SEARCH_NAME = /\A(q|s)\z|query|search|term|keyword/i
      SEARCH_WORDS = 5

      # @rbs @document: Forms::node

      #: (Forms::node) -> void
      def initialize(document)
        @document = document
      end

      # A page that is only a search form has no titles, so it searches for `other_words`.
      #
      #: (?Array[String]) -> Array[Link]
      def to_a(other_words = [])
        links = anchors.map { |anchor| Link.new(anchor["href"].to_s, appeal(anchor)) }
        links + searches((words + other_words).uniq.first(SEARCH_WORDS))
      end

      # Words from the page's titles, which a search should find.
      #
      #: () -> Array[String]
      def words
        titles = anchors.select { |anchor| title?(anchor) }.map(&:text)
        found = titles.filter_map { |title| title[/[[:alpha:]]{5,20}/]&.downcase }
        found.uniq.first(SEARCH_WORDS)
      end

      private

      #: () -> Array[Forms::node]
      def anchors = @document.css("a[href]").select { |anchor| visit?(anchor) }

      #: (Forms::node) -> bool
      def visit?(anchor)
        return false if anchor["href"].to_s.match?(/\A\s*(#|\z)/)

        NOT_A_VISIT.none? { |name| anchor.key?(name) }
      end

      #: (Forms::node) -> Float
      def appeal(anchor)
        value = place(anchor)
        value *= 2 if title?(anchor)
        value *= 0.3 if anchor["rel"].to_s.include?("nofollow")
        value
      end

      #: (Forms::node) -> bool
      def title?(anchor) = anchor.text.split.size >= 3

      #: (Forms::node) -> Float
      def place(node)
        names = node.ancestors.select(&:element?).flat_map do |parent|
          [parent.name, parent["id"], parent["role"]]
        end
        around = names.join(" ")
        PLACES.find { |pattern, _| around.match?(pattern) }&.last || 1.0
      end

      #: (Array[String]) -> Array[Link]
      def searches(words)
        field = @document.css(SEARCH_FIELD).find { |input| search_field?(input) }
        form = field && Scenario::Form.owner(field)
        return [] unless field && form

        path = form["action"].to_s.sub(/[?#].*/m, "")
        words.map do |word|
          query = Scenario::FormData.urlencoded([[field["name"].to_s, word]])
          Link.new("#{path}?#{query}", 1.0)
        end
      end

      #: (Forms::node) -> bool
      def search_field?(input)
        form = Scenario::Form.owner(input)
        return false if form.nil? || form["method"].to_s.casecmp?("post")

        input["type"] == "search" || input["name"].to_s.match?(SEARCH_NAME)
      end
    end
  end
end
