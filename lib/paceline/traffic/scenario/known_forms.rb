# frozen_string_literal: true

module Paceline
  module Scenario
    # The forms that one step has submitted. Parsing a page costs as much as dozens of
    # requests, and from one visit to the next a form seldom differs in more than its
    # action and its hidden values. So a form is cut out of the page's text, and is
    # known by that text with blanks for those. The first time, and now and then, the
    # whole page is parsed too, and the short cut is kept only if both agree.
    class KnownForms
      SELECTOR = /\A(?:form|(?:form)?#([\w-]+))\z/

      # Only values that mean the same unescaped.
      BLANKS = /( action="|<input type="hidden" name="[^"<>]*" value=")([!#-%'-;=?-~]*)(?=")/n
      MARK = "\u{E000}"
      TAG_START = "<".ord
      MOST = 64
      CHECK_EVERY = 2000

      # @rbs @forms: Hash[String, Form?]
      # @rbs @anchors: Hash[String, String?]
      # @rbs @uses: Integer

      #: () -> void
      def initialize
        @forms = {}
        @anchors = {}
        @uses = 0
      end

      # What Page#form gives. Another server's form of the same text may stand in other surroundings, as with Turbo.
      #
      #: (Page, String, Object) -> Form
      def find(page, selector, server)
        source = cut(page.response.body, selector) or return page.form(selector)
        values = [] #: Array[String]
        outline = blank(source, values).prepend(server.object_id.to_s)
        [@forms, @anchors].each(&:clear) if ((@uses += 1) % CHECK_EVERY).zero? || @forms.size > MOST
        known = @forms.fetch(outline) { return learn(page, selector, outline, values) }
        known ? fill(known, values) : page.form(selector)
      end

      private

      #: (String, String) -> String?
      def cut(html, selector)
        sought = @anchors.fetch(selector) { @anchors[selector] = anchor(selector) } or return
        place = html.index(sought) or return
        start = place
        start -= 1 until start == 0 || html.getbyte(start) == TAG_START
        finish = html.index("</form>", start)
        html.byteslice(start, finish - start) if finish && html.byteslice(start, 5) == "<form"
      end

      #: (String) -> String?
      def anchor(selector) = SELECTOR.match(selector)&.then { |match| match[1] ? " id=\"#{match[1]}\"" : "<form" }

      # Moves the values out of the text, and gives what is left.
      #
      #: (String, Array[String]) -> String
      def blank(source, values)
        pieces = source.split(BLANKS, -1)
        2.step(pieces.size - 1, 3) do |index|
          values << pieces[index].force_encoding(Encoding::UTF_8)
          pieces[index] = "#{MARK}#{values.size - 1}".force_encoding(Encoding::BINARY)
        end
        pieces.join
      end

      #: (Form, Array[String]) -> Form
      def fill(form, values) = form.refilled { |text| text.start_with?(MARK) ? values.fetch(text[1..].to_i, text) : text }

      #: (Page, String, String, Array[String]) -> Form
      def learn(page, selector, outline, values)
        node = Page.parse(outline.dup.force_encoding(Encoding::UTF_8).scrub).at_css("form")
        blanked = Form.new(node, node, turbo: page.turbo?) if node
        page.form(selector).tap { |form| @forms[outline] = (blanked if blanked && fill(blanked, values).to_a == form.to_a) }
      end
    end
  end
end
