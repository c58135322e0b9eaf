# frozen_string_literal: true

module Paceline
  module Init
    # A form that posts, and the ways to fill it in.
    class WriteForm
      TITLE = "{{words 4}}"
      TEXT = "{{words 20}}"
      LINE = "input[name]:not([type]), input[name][type=text]"
      WORDY_NAME = /(title|subject|name|summary|body|content|text|message|comment)\]?\z/i

      # A form with one of these guards something, or needs what Paceline cannot make up.
      UNUSUAL = "input[type=password], input[type=email], input[type=file][required], " \
        "[data-confirm], [data-turbo-confirm]"

      # @rbs @node: Forms::node

      #: (Forms::node) -> void
      def initialize(node)
        @node = node
      end

      #: () -> String
      def verb = (@node.at_css("input[name=_method]")&.[]("value") || "post").upcase

      #: () -> String
      def action = @node["action"].to_s

      #: () -> bool
      def ordinary?
        asks = @node.key?("data-confirm") || @node.key?("data-turbo-confirm")
        %w[POST PATCH PUT].include?(verb) && !asks && @node.at_css(UNUSUAL).nil?
      end

      # A selector that also finds the form on the pages of other records.
      #
      #: (Route) -> String?
      def selector(route)
        id = @node["id"].to_s[/\A[A-Za-z][A-Za-z_-]*\z/]
        ending = route.spec[%r{/[a-z_-]+\z}]
        area = areas.first&.[]("name").to_s[/\A[A-Za-z_\[\]]+\z/]
        choices = [
          id && "##{id}", ending && "form[action$='#{ending}'][method=post]",
          area && "form:has(textarea[name='#{area}'])"
        ]
        choices.compact.find { |choice| @node.document.at_css(choice) == @node }
      end

      # The values to try, the fewest first. An update changes only a text area, because a name
      # or a title may be part of a path. For a form that is only a button, there is no value.
      #
      #: () -> Array[Hash[String, String]]
      def fillings
        text = fill([areas.find { |area| empty?(area) } || areas.first].compact, TEXT)
        return [text].reject(&:empty?) unless verb == "POST"

        lines = controls(LINE).select { |line| empty?(line) }
        wordy = lines.select { |line| line.key?("required") || line["name"]&.match?(WORDY_NAME) }
        usual = fill(wordy, TITLE).merge(text)
        more = fill(areas.select { |area| empty?(area) }, TEXT).merge(usual, choices)
        [usual, more, fill(lines, TITLE).merge(more)].uniq
      end

      private

      #: () -> Array[Forms::node]
      def areas = controls("textarea[name]")

      #: (String) -> Array[Forms::node]
      def controls(selector)
        @node.css(selector).reject { |node| node.key?("disabled") || node.key?("readonly") }
      end

      #: (Forms::node) -> bool
      def empty?(control) = (control["value"] || control.text).strip.empty?

      #: (Array[Forms::node], String) -> Hash[String, String]
      def fill(controls, words) = controls.to_h { |control| [control["name"].to_s, words] }

      # The first real option of each list that has none selected.
      #
      #: () -> Hash[String, String]
      def choices
        lists = controls("select[name]").reject { |list| list.at_css("option[selected]") }
        chosen = {} #: Hash[String, String]
        lists.each do |list|
          values = list.css("option:not([disabled])").map { |option| option["value"].to_s }
          value = values.find { |text| text.match?(/\A[\w -]+\z/) }
          chosen[list["name"].to_s] = value if value
        end
        chosen
      end
    end
  end
end
