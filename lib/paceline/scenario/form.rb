# frozen_string_literal: true

module Paceline
  module Scenario
    # An HTML form, filled in and sent as a browser would.
    class Form
      BUTTONS = "button:not([type]), button[type=submit], input[type=submit]"
      UNSENT = %w[submit button image reset file].freeze #: Array[String]

      # @rbs @node: untyped
      # @rbs @button: untyped
      # @rbs @controls: Array[untyped]?

      # The form that a control belongs to: the one it names, or else the one it is in.
      #
      #: (untyped) -> untyped
      def self.owner(control)
        id = control["form"] or return control.ancestors("form").first
        control.document.css("form").find { |form| form["id"] == id }
      end

      # If `chosen` is one of the form's buttons, that one is pressed; otherwise the first.
      #
      #: (untyped, untyped) -> void
      def initialize(node, chosen)
        @node = node
        buttons = enabled(BUTTONS)
        @button = buttons.include?(chosen) ? chosen : buttons.first
      end

      # Empty when the form goes back to its own page.
      #
      #: () -> String
      def action = (@button&.[]("formaction") || @node["action"]).to_s

      #: () -> String
      def verb = (@button&.[]("formmethod") || @node["method"]).to_s.casecmp?("post") ? "POST" : "GET"

      # The form's own values, with `changes` in place of those of the same name.
      # Where a name is `issue[subject]`, `subject` will do.
      #
      #: (Array[[String, String]]) -> Array[[String, String]]
      def fields(changes)
        names = controls.map { |control| control["name"] }.uniq
        changes = changes.map { |name, value| [full_name(name, names), value] } #: Array[[String, String]]
        changed = changes.to_h
        defaults.reject { |name, _| changed.key?(name) } + changes # standard:disable Style/HashExcept -- These are pairs.
      end

      private

      #: () -> Array[untyped]
      def controls = (@controls ||= enabled("input[name], select[name], textarea[name]"))

      #: (String) -> Array[untyped]
      def enabled(selector)
        off = @node.document.css("fieldset[disabled] *").to_a
        @node.document.css(selector).select { |control| Form.owner(control) == @node && !control.key?("disabled") } - off
      end

      #: (String, Array[String]) -> String
      def full_name(name, names)
        return name if names.include?(name)

        bare = name.delete_suffix("[]")
        longer = names.select { |other| other.end_with?("[#{bare}]", "[#{bare}][]") || other == "#{bare}[]" }
        (longer.size == 1) ? longer.fetch(0) : name
      end

      #: () -> Array[[String, String]]
      def defaults
        pairs = controls.flat_map do |control|
          values(control).map { |value| [control["name"], value] }
        end #: Array[[String, String]]
        @button&.[]("name") ? pairs << [@button["name"], @button["value"].to_s] : pairs
      end

      #: (untyped) -> Array[String]
      def values(control)
        return [control.text] if control.name == "textarea"
        return selected(control).map { |option| option["value"] || option.text.strip } if control.name == "select"

        type = control["type"].to_s.downcase
        return control.key?("checked") ? [control["value"] || "on"] : [] if %w[checkbox radio].include?(type)

        UNSENT.include?(type) ? [] : [control["value"].to_s]
      end

      #: (untyped) -> Array[untyped]
      def selected(select)
        options = select.css("option").reject { |option| option.key?("disabled") }
        chosen = options.select { |option| option.key?("selected") }
        select.key?("multiple") ? chosen : [chosen.last || options.first].compact
      end
    end
  end
end
