# frozen_string_literal: true

module Paceline
  module Init
    # Reads the forms of a page, and finds selectors for them.
    class Forms
      TEXT = "input[name]:not([type]), input[name][type=text], input[name][type=email], " \
        "input[name][type=tel]"
      TEXT_OR_AREA = "#{TEXT}, textarea[name]"
      PASSWORD = "input[name][type=password]"

      # @rbs! type node = Nokogiri::XML::Node

      # @rbs @document: node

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
        form = post_forms.find { |node| node.css(PASSWORD).one? }
        return unless form

        fields = {field_name(form, TEXT) => login, field_name(form, PASSWORD) => password}
        {"submit" => selector(form) || PASSWORD, "with" => fields.except(nil)}
      end

      # A step that fills in the page's main form with words.
      #
      #: () -> Draft::step?
      def write
        candidates = post_forms.select { |node| node.css(PASSWORD).empty? }
        form = candidates.max_by { |node| node.css(TEXT_OR_AREA).size }
        return unless form

        fields = form.css(TEXT_OR_AREA).first(4).to_h do |node|
          [node["name"], "{{words #{(node.name == "textarea") ? 30 : 4}}}"]
        end
        found = selector(form)
        {"submit" => found, "with" => fields} if found && fields.any?
      end

      # The form that posts to a path. Several may, with a different `_method`.
      #
      #: (String, String?) -> node?
      def posting_to(path, method)
        post_forms.find { |form| action(form) == path && hidden_method(form) == method }
      end

      # A selector whose first match is this form. An id with digits is not used, because it
      # may belong to one record.
      #
      #: (node) -> String?
      def selector(form)
        path = action(form)
        choices = ["='#{path}'", "$='#{path}'", "*='#{path}?'"].map { |test| "form[action#{test}]" }
        choices.clear unless path.match?(%r{\A[\w/.%~-]+\z})
        method = hidden_method(form).to_s[/\A\w+\z/]
        narrower = method ? ":has(input[name=_method][value='#{method}'])" : "[method=post]"
        choices += choices.map { |choice| choice + narrower }
        choices.unshift("##{form["id"]}") if form["id"].to_s.match?(/\A[A-Za-z][A-Za-z_-]*\z/)
        choices.find { |choice| @document.at_css(choice) == form }
      end

      private

      #: () -> Array[node]
      def post_forms = @document.css("form").select { |form| form["method"].to_s.casecmp?("post") }

      #: (node, String) -> String?
      def field_name(form, selector) = form.at_css(selector)&.[]("name")

      #: (node) -> String?
      def hidden_method(form) = form.at_css("input[name=_method]")&.[]("value")

      #: (node) -> String
      def action(form) = form["action"].to_s.sub(%r{\Ahttps?://[^/]*}, "").sub(/[?#].*/m, "")
    end
  end
end
