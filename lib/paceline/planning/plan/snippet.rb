# frozen_string_literal: true

require "prism"

module Paceline
  module Plan
    # Ruby code with placeholders. Each becomes a variable, so that the code is compiled once,
    # and a value is never read as code.
    class Snippet
      # Narrower than a template's, as `map {{a: 1}}` is Ruby.
      PLACEHOLDER = /\{\{[[:word:] .-]+\}\}/
      LONGEST_TITLE = 80

      # How a variable is written in code, between double quotes, and between single quotes.
      FORMS = ["%s", "\#{%s}", "' \"\#{%s}\" '"].freeze #: Array[String]

      # After these, a name is not a variable's.
      BEFORE_NAMES = %i[DOT AMPERSAND_DOT COLON_COLON SYMBOL_BEGIN].freeze #: Array[Symbol]

      attr_reader :text #: String

      #: (Integer) -> String
      def self.parameter(index) = "paceline_value_#{index}"

      #: (String) -> void
      def initialize(text)
        @text = text
        return unless text.strip.empty?

        raise InputError.new("the code is empty.", code: :bad_value,
          remedy: "Write Ruby code. In YAML, put it in quotes if it starts with # or {.")
      end

      #: () -> Array[String]
      def placeholders = text.scan(PLACEHOLDER).map(&:to_s).uniq

      # On one line, with its secrets masked.
      #
      #: (Secrets) -> String
      def title(secrets)
        line = secrets.code(text).strip.gsub(/\s*\n\s*/, "; ")
        (line.size > LONGEST_TITLE) ? "#{line[0, LONGEST_TITLE - 3]}..." : line
      end

      # The code with the parameter for each placeholder's index in `all`.
      #
      #: (Array[String]) -> String
      def source(all)
        found = text.scan(PLACEHOLDER).map(&:to_s)
        names = found.map { |placeholder| Snippet.parameter(all.index(placeholder).to_i) }
        check_syntax(fill(names))
        fill(names.each_index.map { |place| format(form(found, place), names.fetch(place)) })
      end

      private

      #: (Array[String]) -> String
      def fill(pieces)
        left = pieces.dup
        text.gsub(PLACEHOLDER) { left.shift.to_s }
      end

      #: (String) -> void
      def check_syntax(code)
        error = Prism.parse(code).errors.first
        return unless error

        raise InputError.new("line #{error.location.start_line} of the code is not valid Ruby: " \
          "#{error.message.chomp(".")}.", code: :bad_value, remedy: "Mend the code.")
      end

      # The first form with which Ruby reads a variable at that place.
      #
      #: (Array[String], Integer) -> String
      def form(found, place)
        fitting = FORMS.find do |candidate|
          pieces = Array.new(found.size, "other")
          pieces[place] = format(candidate, "paceline_value")
          variable?(fill(pieces), "paceline_value")
        end
        return fitting if fitting

        raise InputError.new("#{found[place]} stands where Ruby takes no value.", code: :bad_value,
          remedy: "Put it where a variable could stand, or in a string with quotes.")
      end

      #: (String, String) -> bool
      def variable?(code, name)
        lexed = Prism.lex(code)
        tokens = lexed.value.map(&:first)
        at = tokens.index { |token| token.type == :IDENTIFIER && token.value == name }
        return false unless at && lexed.errors.empty?

        at.zero? || !BEFORE_NAMES.include?(tokens[at - 1].type)
      end
    end
  end
end
