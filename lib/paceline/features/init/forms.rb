# frozen_string_literal: true

module Paceline
  module Init
    # Reads the forms of a page, and finds selectors for them.
    class Forms
      TEXT = "input[name]:not([type]), input[name][type=text], input[name][type=email], input[name][type=tel]"
      AREA = "textarea[name]"
      PASSWORD = "input[name][type=password]"

      # @rbs @document: untyped

      # A page that is nested too deep has no forms.
      #
      #: (String) -> void
      def initialize(html)
        @document = Scenario::Page.parse(html)
      rescue Wire::Failure
        @document = Scenario::Page.parse("")
      end

      # The step that fills in the sign-in form, if there is one.
      #
      #: (String, String) -> Draft::step?
      def sign_in(login, password)
        form = posting.find { |node| node.css(PASSWORD).one? } or return
        fields = {form.at_css(TEXT)&.[]("name") => login, form.at_css(PASSWORD)["name"] => password}
        {"submit" => selector(form) || PASSWORD, "with" => fields.select { |name, _| name }}
      end

      # A step that fills in the page's main form with words.
      #
      #: () -> Draft::step?
      def write
        form = posting.select { |node| node.css(PASSWORD).empty? }.max_by { |node| node.css(TEXT, AREA).size } or return
        fields = form.css(TEXT, AREA).first(4).to_h do |node|
          [node["name"], "{{words #{(node.name == "textarea") ? 30 : 4}}}"]
        end
        selector(form)&.then { |found| {"submit" => found, "with" => fields} } if fields.any?
      end

      # The form that posts to a path. Several may, with a different `_method`.
      #
      #: (String, String?) -> untyped
      def posting_to(path, method)
        posting.find { |form| action(form) == path && form.at_css("input[name=_method]")&.[]("value") == method }
      end

      # A selector that finds this form first. An id with a number may be a record's.
      #
      #: (untyped) -> String?
      def selector(form)
        path = action(form)
        choices = ["='#{path}'", "$='#{path}'", "*='#{path}?'"].map { |test| "form[action#{test}]" }
        choices.clear unless path.match?(%r{\A[\w/.%~-]+\z})
        method = form.at_css("input[name=_method]")&.[]("value").to_s[/\A\w+\z/]
        narrower = method ? ":has(input[name=_method][value='#{method}'])" : "[method=post]"
        choices += choices.map { |choice| choice + narrower }
        choices.unshift("##{form["id"]}") if form["id"].to_s.match?(/\A[A-Za-z][A-Za-z_-]*\z/)
        choices.find { |choice| @document.at_css(choice) == form }
      end

      private

      #: () -> Array[untyped]
      def posting = @document.css("form").select { |form| form["method"].to_s.casecmp?("post") }

      #: (untyped) -> String
      def action(form) = form["action"].to_s.sub(%r{\Ahttps?://[^/]*}, "").sub(/[?#].*/m, "")
    end
  end
end
