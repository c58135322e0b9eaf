# frozen_string_literal: true

require "cgi/escape"
require "json"

module Paceline
  module Scenario
    # A response as a browser holds it. Its HTML is parsed only if a step needs it.
    class Page
      # @rbs!
      #   type node = Nokogiri::XML::Node

      PASSWORD_FIELD = /type=["']?password/n

      # Nokogiri parses these, and raises only on a page that has an element to test them on.
      UNSUPPORTED_PSEUDO_CLASS = /:(visible|hidden|checked|selected|disabled|enabled)\b/
      CSRF_TAG = /<meta[^>]+name=["']csrf-token["'][^>]*>/n
      TURBO = %r{@hotwired/turbo|<turbo-|<script[^>]*turbo(?!links)}n

      # These are binary like the body. With two encodings, Ruby would first scan the whole body.
      CSRF_NAME = "csrf-token".b.freeze
      RAILS_CSRF_TAG = '<meta name="csrf-token" content="'.b.freeze
      QUOTE = '"'.b.freeze
      PASSWORD = "password".b.freeze

      attr_reader :path #: String
      attr_reader :response #: Wire::Response

      # @rbs @host: String?
      # @rbs @address: Wire::Url?
      # @rbs @filled_frames: Array[node]?
      # @rbs @text: String?
      # @rbs @document: node?
      # @rbs @json: Draws::value

      #: (String) -> void
      def self.check_selector(selector)
        if Nesting.too_deep?(selector)
          raise InputError.new("this selector is nested more than #{Nesting::LIMIT} deep.",
            code: :bad_value, remedy: "Flatten it.")
        end

        require "nokogiri"
        begin
          Nokogiri::HTML5("").at_css(selector)
          without_attributes = selector.gsub(/\[.*?\]/, "")
          raise Nokogiri::SyntaxError if without_attributes.match?(UNSUPPORTED_PSEUDO_CLASS)
        rescue Nokogiri::SyntaxError
          raise InputError.new("`#{selector}` is no CSS selector.", code: :bad_value,
            remedy: 'Write one like "form#new_post", in quotes: a bare # starts a comment.')
        end
      end

      #: (String) -> untyped
      def self.parse(html)
        require "nokogiri" unless defined?(Nokogiri)
        Nokogiri::HTML5(html, max_tree_depth: Nesting::HTML_LIMIT, max_attributes: -1)
      rescue ArgumentError
        reason = "the page is nested more than #{Nesting::HTML_LIMIT} deep"
        advice = "look for a tag that is not closed"
        raise Wire::Failure.new(reason, advice: advice)
      end

      # `address` is given if the response left the browser's address bar as it was.
      #
      #: (String, Wire::Response, ?String?, ?Wire::Url?) -> void
      def initialize(path, response, host = nil, address = nil)
        @path = path
        @response = response
        @host = host
        @address = address
      end

      #: () -> Wire::Url
      def url = Wire::Url.new(@host, path)

      # What the browser's address bar shows.
      #
      #: () -> Wire::Url
      def address = (@address ||= url)

      #: () -> node
      def document = (@document ||= Page.parse(text))

      #: () -> bool
      def turbo_stream? = response.header("content-type").to_s.include?("turbo-stream")

      #: (String) -> node?
      def frame(id) = document.css("turbo-frame").find { |node| node["id"] == id }

      # True if frames were loaded into it, so that its body no longer has all of it.
      #
      #: () -> bool
      def filled_frames? = !@filled_frames.nil?

      # Replaces a frame's content with that of the same frame in `answer`, as Turbo does.
      # False if the answer has no such frame.
      #
      #: (node, Page) -> bool
      def fill_frame(node, answer)
        content = answer.frame(node["id"].to_s) if answer.html?
        return false unless content

        @text = text + content.inner_html
        node.children = content.children
        @filled_frames = @filled_frames.to_a + [node]
        true
      end

      #: () -> bool
      def html? = response.html?

      #: () -> bool
      def turbo? = response.body.match?(TURBO)

      #: () -> String
      def text = (@text ||= Utf8.scrub(response.body))

      # `purpose` completes the message "cannot ..." if the body is not JSON.
      #
      #: (String) -> Draws::value
      def json(purpose)
        @json ||= JSON.parse(text, max_nesting: Nesting::JSON_LIMIT)
      rescue JSON::NestingError
        raise Wire::Failure, "cannot #{purpose}: " \
          "the JSON is nested more than #{Nesting::JSON_LIMIT} deep; use `regex` or `text`"
      rescue JSON::ParserError
        raise Wire::Failure, "cannot #{purpose}: the response is not JSON"
      end

      # The page's own elements come before those that its frames loaded.
      #
      #: (String) -> node?
      def element(selector)
        filled = @filled_frames
        return document.at_css(selector) unless filled

        found = document.css(selector).to_a
        found.find { |node| node.ancestors.none? { filled.include?(_1) } } || found.first
      rescue Nokogiri::SyntaxError, RuntimeError
        reason = "`#{selector}` is no CSS selector that works here"
        advice = "use ids, classes and attributes"
        raise Wire::Failure.new(reason, advice: advice)
      end

      # The selector may find the form itself, one of its controls, or an element around it.
      #
      #: (String) -> Form
      def form(selector)
        found = element(selector)
        node = found && ((found.name == "form") ? found : Form.owner(found) || found.at_css("form"))
        return Form.new(node, found, turbo: turbo?) if found && node

        raise Wire::Failure.new("#{path} has no form `#{selector}`", advice: "it has #{list_forms}")
      end

      # The form that asks for an existing password, if the page has one.
      #
      #: () -> Form?
      def password_form
        return unless response.body.include?(PASSWORD) && response.body.match?(PASSWORD_FIELD)

        node = document.css("form").find { |form| form.css("input[type=password]").size == 1 }
        Form.new(node, node) if node
      end

      #: () -> String?
      def csrf_token
        body = response.body
        return unless body.include?(CSRF_NAME)

        token = rails_csrf_token(body) || body[CSRF_TAG]&.slice(/content=["']([^"']*)/n, 1)
        token&.include?("&") ? CGI.unescapeHTML(token) : token
      end

      private

      # Finds the tag as Rails writes it, which is faster than a regular expression.
      #
      #: (String) -> String?
      def rails_csrf_token(body)
        index = body.index(RAILS_CSRF_TAG)
        return unless index

        start = index + RAILS_CSRF_TAG.bytesize
        body.byteslice(start, body.index(QUOTE, start).to_i - start)
      end

      #: () -> String
      def list_forms
        selectors = document.css("form").map do |form|
          form["id"] ? "##{form["id"]}" : "form[action='#{form["action"]}']"
        end
        selectors.empty? ? "none" : selectors.uniq.first(8).join(", ")
      end
    end
  end
end
