# frozen_string_literal: true

require "cgi/escape"

module Paceline
  module Scenario
    # A response as a browser holds it. Its HTML is parsed only if a step needs it.
    class Page
      PASSWORD_FIELD = /type=["']?password/n

      # These parse, and fail only on a page that has an element to try them on.
      UNKNOWN_STATE = /:(visible|hidden|checked|selected|disabled|enabled)\b/
      CSRF_TAG = /<meta[^>]+name=["']csrf-token["'][^>]*>/n
      RAILS_CSRF = 'csrf-token" content="'
      TURBO = %r{@hotwired/turbo|<turbo-|<script[^>]*turbo(?!links)}n

      attr_reader :path #: String
      attr_reader :response #: Wire::Response

      # @rbs @text: String?
      # @rbs @document: untyped

      #: (String) -> void
      def self.check_selector(selector)
        raise InputError, "this selector is nested more than #{Nesting::LIMIT} deep. Flatten it." if Nesting.too_deep?(selector)

        require "nokogiri"
        begin
          Nokogiri::HTML5("").at_css(selector)
          raise Nokogiri::SyntaxError if selector.gsub(/\[.*?\]/, "").match?(UNKNOWN_STATE)
        rescue Nokogiri::SyntaxError
          raise InputError, "`#{selector}` is no CSS selector. " \
            "Write one like \"form#new_post\", in quotes: a bare # starts a comment."
        end
      end

      #: (String) -> untyped
      def self.parse(html)
        require "nokogiri" unless defined?(Nokogiri)
        Nokogiri::HTML5(html, max_tree_depth: Nesting::HTML_LIMIT, max_attributes: -1)
      rescue ArgumentError
        raise Wire::Failure, "the page is nested more than #{Nesting::HTML_LIMIT} deep; look for a tag that is not closed"
      end

      #: (String, Wire::Response) -> void
      def initialize(path, response)
        @path = path
        @response = response
      end

      #: () -> bool
      def html? = response.html?

      #: () -> bool
      def turbo? = response.body.match?(TURBO)

      #: () -> String
      def text = (@text ||= response.body.dup.force_encoding(Encoding::UTF_8).scrub)

      #: (String) -> untyped
      def element(selector)
        document.at_css(selector)
      rescue Nokogiri::SyntaxError, RuntimeError
        raise Wire::Failure, "`#{selector}` is no CSS selector that works here; use ids, classes and attributes"
      end

      # The form that the selector finds, or that holds or is held by what it finds.
      #
      #: (String) -> Form
      def form(selector)
        found = element(selector)
        node = found && ((found.name == "form") ? found : Form.owner(found) || found.at_css("form"))
        return Form.new(node, found, turbo: turbo?) if node

        others = document.css("form").map { |form| form["id"] ? "##{form["id"]}" : "form[action='#{form["action"]}']" }
        raise Wire::Failure, "#{path} has no form `#{selector}`; it has #{others.empty? ? "none" : others.uniq.first(8).join(", ")}"
      end

      # The form that asks for an existing password, if the page has one.
      #
      #: () -> Form?
      def password_form
        return unless response.body.include?("password") && response.body.match?(PASSWORD_FIELD)

        node = document.css("form").find { |form| form.css("input[type=password]").size == 1 }
        Form.new(node, node) if node
      end

      #: () -> String?
      def csrf_token
        body = response.body
        place = body.index("csrf-token") or return
        start = place + RAILS_CSRF.bytesize
        usual = body.byteslice(place, RAILS_CSRF.bytesize) == RAILS_CSRF && body.byteslice(place - 12, 12) == "<meta name=\""
        token = usual ? body.byteslice(start, body.index('"', start).to_i - start) : body[CSRF_TAG]&.[](/content=["']([^"']*)/n, 1)
        token&.include?("&") ? CGI.unescapeHTML(token) : token
      end

      private

      #: () -> untyped
      def document = (@document ||= Page.parse(text))
    end
  end
end
