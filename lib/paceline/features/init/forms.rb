# frozen_string_literal: true

module Paceline
  module Init
    # Reads the forms of a page, and finds selectors for them.
    class Forms
      TEXT = "input[name]:not([type]), input[name][type=text], input[name][type=email], " \
        "input[name][type=tel]"
      PASSWORD = "input[name][type=password]"

      # @rbs! type node = Nokogiri::XML::Node

      # @rbs @document: node

      # A page that is nested too deep counts as empty.
      #
      #: (String) -> node
      def self.parse(html)
        Scenario::Page.parse(html)
      rescue Wire::Failure
        Scenario::Page.parse("")
      end

      #: (node) -> void
      def initialize(document)
        @document = document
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

      #: () -> Array[WriteForm]
      def writes = post_forms.map { |form| WriteForm.new(form) }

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
