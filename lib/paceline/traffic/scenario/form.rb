# frozen_string_literal: true

module Paceline
  module Scenario
    # An HTML form, filled in and sent as a browser would.
    class Form
      BUTTONS = "button:not([type]), button[type=submit], input[type=submit]"

      # Empty when the form goes back to its own page.
      attr_reader :action #: String
      attr_reader :verb #: String

      # The Turbo frame that it is in, or that it targets.
      attr_reader :frame #: String?

      # @rbs @names: Array[String]
      # @rbs @defaults: FormData::entries
      # @rbs @multipart: bool
      # @rbs @turbo: bool
      # @rbs @accepts_stream: bool

      # The form that a control belongs to: the one it names, or else the one it is in.
      #
      #: (Page::node) -> Page::node?
      def self.owner(control)
        id = control["form"]
        return control.ancestors("form").first unless id

        control.document.css("form").find { |form| form["id"] == id }
      end

      # If `chosen` is one of the form's buttons, that one is pressed; otherwise the first.
      # `turbo` is true if the page loads Turbo.
      #
      #: (Page::node, Page::node, ?turbo: bool) -> void
      def initialize(node, chosen, turbo: false)
        buttons = enabled(node, BUTTONS)
        button = buttons.include?(chosen) ? chosen : buttons.first
        action, verb, type = %w[action method enctype].map do |name|
          button&.[]("form#{name}") || node[name]
        end
        @action = action.to_s
        @verb = verb.to_s.casecmp?("post") ? "POST" : "GET"
        @multipart = type.to_s.downcase == "multipart/form-data"
        read_controls(node, button)
        @accepts_stream = @verb == "POST" || [node, button].any? { _1&.key?("data-turbo-stream") }
        @turbo = false
        read_turbo([button, node, *node.ancestors.select(&:element?)].compact) if turbo
      end

      #: () -> bool
      def multipart? = @multipart

      # True if Turbo sends it.
      #
      #: () -> bool
      def turbo? = @turbo

      # True if Turbo would ask for a stream.
      #
      #: () -> bool
      def accepts_stream? = @accepts_stream

      # The form's own values, with `changes` in place of those of the same name, and `files` in
      # its file fields.
      #
      #: (FormData::fields, FormData::files) -> FormData::entries
      def entries(changes, files)
        changes = changes.map { |name, value| [full_name(name), value] } #: FormData::entries
        merged = FieldMerge.new(@defaults, changes).to_a
        files.empty? ? merged : with_files(merged, files)
      end

      # The same without file fields.
      #
      #: (FormData::fields) -> FormData::fields
      def fields(changes)
        entries(changes, []).filter_map { |name, value| [name, value] if value.is_a?(String) }
      end

      # A step may write `subject` for the field `issue[subject]`.
      #
      #: (String) -> String
      def full_name(name)
        return name if @names.include?(name)

        short = name.delete_suffix("[]")
        longer = @names.select do |other|
          other.end_with?("[#{short}]", "[#{short}][]") || other == "#{short}[]"
        end
        (longer.size == 1) ? longer.fetch(0) : name
      end

      # Forms with equal contents send the same request.
      #
      #: () -> Array[Object?]
      def contents = [action, verb, frame, @multipart, @turbo, @accepts_stream, @names, @defaults]

      # A copy in which the block has replaced the action and each value.
      #
      #: () { (String) -> String } -> Form
      def refilled(&) = dup.tap { |copy| copy.refill(&) }

      protected

      #: () { (String) -> String } -> void
      def refill
        @action = yield(@action)
        @defaults = @defaults.map do |name, value|
          [name, value.is_a?(String) ? yield(value) : value]
        end
      end

      private

      # Fields of the same name take a file each, and the last of them takes the rest.
      # Files that the form has no field for come last.
      #
      #: (FormData::entries, FormData::files) -> FormData::entries
      def with_files(entries, files)
        named = files.map { |name, file| [full_name(name), file] } #: FormData::entries
        unplaced = named.group_by(&:first)
        placed = entries.each_with_index.flat_map do |entry, index|
          own = unplaced[entry.first] if entry.last.is_a?(Upload)
          next [entry] if own.nil? || own.empty?

          own.shift(entries.drop(index + 1).include?(entry) ? 1 : own.size)
        end
        placed + unplaced.values.flatten(1)
      end

      #: (Page::node, String) -> Array[Page::node]
      def enabled(node, selector)
        own = node.document.css(selector).select { |control| Form.owner(control) == node }
        in_disabled_fieldset = node.document.css("fieldset[disabled] *").to_a
        own.reject { |control| control.key?("disabled") } - in_disabled_fieldset
      end

      #: (Page::node, Page::node?) -> void
      def read_controls(node, button)
        controls = enabled(node, "input[name], select[name], textarea[name]")
        @names = controls.map { |control| control["name"].to_s }.uniq
        @defaults = controls.flat_map { |control| fields_of(control) }
        @defaults << [button["name"].to_s, button["value"].to_s] if button&.key?("name")
      end

      #: (Page::node) -> FormData::entries
      def fields_of(control)
        name = control["name"].to_s
        return [[name, Upload::NONE]] if control["type"].to_s.casecmp?("file")

        values(control).map { |value| [name, value] }
      end

      # The nodes go from the button outwards, and the nearest one decides.
      #
      #: (Array[Page::node]) -> void
      def read_turbo(nodes)
        @turbo = nodes.filter_map { |node| node["data-turbo"] }.first != "false"
        frame = nodes.filter_map { |node| frame_of(node) }.first
        @frame = frame unless frame == "_top"
      end

      #: (Page::node) -> String?
      def frame_of(node)
        (node.name == "turbo-frame") ? node["target"] || node["id"] : node["data-turbo-frame"]
      end

      #: (Page::node) -> Array[String]
      def values(control)
        case control.name
        when "textarea" then [control.text]
        when "select" then selected(control).map { |option| option["value"] || option.text.strip }
        else input_values(control)
        end
      end

      #: (Page::node) -> Array[String]
      def input_values(input)
        case input["type"].to_s.downcase
        when "checkbox", "radio" then input.key?("checked") ? [input["value"] || "on"] : []
        when "submit", "button", "image", "reset" then []
        else [input["value"].to_s]
        end
      end

      #: (Page::node) -> Array[Page::node]
      def selected(select)
        options = select.css("option").reject { |option| option.key?("disabled") }
        chosen = options.select { |option| option.key?("selected") }
        select.key?("multiple") ? chosen : [chosen.last || options.first].compact
      end
    end
  end
end
