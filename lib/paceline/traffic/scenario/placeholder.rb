# frozen_string_literal: true

module Paceline
  module Scenario
    # One `{{name}}`, `{{name.field}}` or `{{words N}}` of a template.
    class Placeholder
      MAX_WORDS = 100_000

      attr_reader :name #: String
      attr_reader :field #: String?
      attr_reader :words #: Integer?

      #: (String) -> void
      def initialize(text)
        name, dot, field = text.partition(".")
        @name = Template.key(name)
        @field = ((@name == "env") ? field.strip : Template.key(field)) unless dot.empty?
        @words = name[/\A\s*words\s+(\d+)\s*\z/i, 1]&.to_i
        return if words.to_i <= MAX_WORDS

        raise InputError.new("{{#{text}}} asks for more than #{MAX_WORDS} words.", code: :bad_value,
          remedy: "Ask for fewer.")
      end

      #: () -> String
      def to_s = "{{#{[name, field].compact.join(".")}}}"
    end
  end
end
