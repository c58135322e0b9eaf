# frozen_string_literal: true

module Paceline
  module Scenario
    # Saves parsing a whole page for each form that a step submits, which costs as much as
    # dozens of requests.
    #
    # Between visits, a form usually differs only in its action and its hidden values. So the
    # form's HTML is cut out of the page, and those values are replaced by markers. The result,
    # its outline, is the cache key. The first time, and at intervals, the whole page is parsed
    # too. An outline is used only if both ways give the same form.
    class FormCache
      SIMPLE_SELECTOR = /\A(?:form|(?:form)?#([\w-]+))\z/

      # Matches only values that need no HTML unescaping.
      VALUE = /( action="|<input type="hidden" name="[^"<>]*" value=")([!#-%'-;=?-~]*)(?=")/n
      MARKER = "\u{E000}"
      TAG_START = "<".ord
      FORM_END = "</form>".b.freeze
      MAX_FORMS = 64
      CHECK_EVERY = 2000

      # @rbs @forms: Hash[String, Form?]
      # @rbs @search_texts: Hash[String, String?]
      # @rbs @uses: Integer

      #: () -> void
      def initialize
        @forms = {}
        @search_texts = {}
        @uses = 0
      end

      # Returns the same as Page#form. Each server has its own entries, as the rest of its page
      # may differ, for example in loading Turbo.
      #
      #: (Page, String, Object) -> Form
      def find(page, selector, server)
        html = cut_out(page.response.body, selector) unless page.filled_frames?
        return page.form(selector) unless html

        outline, values = split_values(html)
        outline.prepend(server.object_id.to_s)
        expire
        cached = @forms.fetch(outline) { return learn(page, selector, outline, values) }
        cached ? fill(cached, values) : page.form(selector)
      end

      private

      #: () -> void
      def expire
        @uses += 1
        return unless (@uses % CHECK_EVERY).zero? || @forms.size > MAX_FORMS

        @forms.clear
        @search_texts.clear
      end

      #: (String, String) -> String?
      def cut_out(html, selector)
        text = @search_texts.fetch(selector) { @search_texts[selector] = search_text(selector) }
        found = html.index(text) if text
        return unless found

        start = found
        start -= 1 until start == 0 || html.getbyte(start) == TAG_START
        finish = html.index(FORM_END, start)
        html.byteslice(start, finish - start) if finish && html.byteslice(start, 5) == "<form"
      end

      #: (String) -> String?
      def search_text(selector)
        match = SIMPLE_SELECTOR.match(selector)
        return unless match

        match[1] ? " id=\"#{match[1]}\"".b : "<form".b
      end

      # Returns the outline, and the values that its markers stand for.
      #
      #: (String) -> [String, Array[String]]
      def split_values(html)
        values = [] #: Array[String]
        pieces = html.split(VALUE, -1)
        2.step(pieces.size - 1, 3) do |index|
          values << Utf8.from(pieces[index])
          pieces[index] = "#{MARKER}#{values.size - 1}".b
        end
        [pieces.join, values]
      end

      #: (Form, Array[String]) -> Form
      def fill(form, values)
        form.refilled do |text|
          text.start_with?(MARKER) ? values.fetch(text[1..].to_i, text) : text
        end
      end

      #: (Page, String, String, Array[String]) -> Form
      def learn(page, selector, outline, values)
        node = Page.parse(Utf8.scrub(outline)).at_css("form")
        marked = Form.new(node, node, turbo: page.turbo?) if node
        form = page.form(selector)
        @forms[outline] = (marked && fill(marked, values).contents == form.contents) ? marked : nil
        form
      end
    end
  end
end
