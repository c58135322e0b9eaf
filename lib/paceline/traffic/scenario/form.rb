# frozen_string_literal: true

module Paceline
  module Scenario
    # An HTML form, filled in and sent as a browser would.
    class Form
      BUTTONS = "button:not([type]), button[type=submit], input[type=submit]"
      UNSENT = %w[submit button image reset file].freeze #: Array[String]

      # Empty when the form goes back to its own page.
      attr_reader :action #: String
      attr_reader :verb #: String

      # The Turbo frame that it is in, or aims at.
      attr_reader :frame #: String?

      # @rbs @names: Array[String]
      # @rbs @defaults: Array[[String, String]]
      # @rbs @multipart: bool
      # @rbs @turbo: bool

      # The form that a control belongs to: the one it names, or else the one it is in.
      #
      #: (untyped) -> untyped
      def self.owner(control)
        id = control["form"] or return control.ancestors("form").first
        control.document.css("form").find { |form| form["id"] == id }
      end

      # If `chosen` is one of the form's buttons, that one is pressed; otherwise the first.
      # `turbo` tells whether the page has Turbo.
      #
      #: (untyped, untyped, ?turbo: bool) -> void
      def initialize(node, chosen, turbo: false)
        buttons = enabled(node, BUTTONS)
        button = buttons.include?(chosen) ? chosen : buttons.first
        action, verb, type = %w[action method enctype].map { |name| button&.[]("form#{name}") || node[name] }
        @action = action.to_s
        @verb = verb.to_s.casecmp?("post") ? "POST" : "GET"
        @multipart = type.to_s.downcase == "multipart/form-data"
        read_controls(node, button)
        @turbo = false
        read_turbo([button, node, *node.ancestors.select(&:element?)].compact) if turbo
      end

      #: () -> bool
      def multipart? = @multipart

      # Whether Turbo sends it.
      #
      #: () -> bool
      def turbo? = @turbo

      # The form's own values, with `changes` in place of those of the same name.
      #
      #: (Array[[String, String]]) -> Array[[String, String]]
      def fields(changes)
        changes = changes.map { |name, value| [full_name(name), value] } #: Array[[String, String]]
        FieldMerge.new(@defaults, changes).to_a
      end

      # Where a name is `issue[subject]`, `subject` will do.
      #
      #: (String) -> String
      def full_name(name)
        return name if @names.include?(name)

        bare = name.delete_suffix("[]")
        longer = @names.select { |other| other.end_with?("[#{bare}]", "[#{bare}][]") || other == "#{bare}[]" }
        (longer.size == 1) ? longer.fetch(0) : name
      end

      #: () -> Array[untyped]
      def to_a = [action, verb, frame, @multipart, @turbo, @names, @defaults]

      # A copy in which the block has replaced the action and each value.
      #
      #: () { (String) -> String } -> Form
      def refilled(&) = dup.tap { |copy| copy.refill(&) }

      protected

      #: () { (String) -> String } -> void
      def refill
        @action = yield(@action)
        @defaults = @defaults.map { |name, value| [name, yield(value)] }
      end

      private

      #: (untyped, String) -> Array[untyped]
      def enabled(node, selector)
        off = node.document.css("fieldset[disabled] *").to_a
        node.document.css(selector).select { |control| Form.owner(control) == node && !control.key?("disabled") } - off
      end

      #: (untyped, untyped) -> void
      def read_controls(node, button)
        controls = enabled(node, "input[name], select[name], textarea[name]")
        @names = controls.map { |control| control["name"] }.uniq
        @defaults = controls.flat_map { |control| values(control).map { |value| [control["name"], value] } }
        @defaults << [button["name"], button["value"].to_s] if button&.[]("name")
      end

      # The nearest of the nodes decides.
      #
      #: (Array[untyped]) -> void
      def read_turbo(nodes)
        @turbo = nodes.filter_map { |node| node["data-turbo"] }.first != "false"
        frame = nodes.filter_map { |node| (node.name == "turbo-frame") ? node["target"] || node["id"] : node["data-turbo-frame"] }.first
        @frame = (frame unless frame == "_top")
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
