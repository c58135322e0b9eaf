# frozen_string_literal: true

module Paceline
  module Ci
    # How a job ended: with a result, an error, or both.
    class Outcome
      WORDS = {passed: "passed", failed: "failed", undecided: "undecided", void: "no verdict"}.freeze #: Hash[Symbol, String]

      # With the result's Markdown, this much of an error still fits into a comment.
      LONGEST_ERROR = 3000

      attr_reader :result #: Report::Result?
      attr_reader :error #: String?
      attr_reader :gate #: GateSection?

      # @rbs @label: String?

      #: (Report::Result?, String?, String?) -> void
      def initialize(result, error, label)
        @result = result
        @error = error
        @label = label
        @gate = result && GateSection.of(result)
      end

      #: () -> bool
      def passes? = error.nil? && !!gate&.passes?

      #: () -> String
      def name = "Paceline#{" (#{@label})" if @label}"

      #: () -> String
      def title = "#{name}: #{WORDS.fetch(gate&.outcome || :void)}"

      #: () -> Array[String]
      def lines = ([title, error&.lines&.first&.chomp].compact + result&.sentences.to_a).map { |line| Figures.printable(line) }

      # An error may quote a log. As indented code, that stays text.
      #
      #: () -> String
      def markdown
        quoted = error&.then do |text|
          whole = text.lines(chomp: true).map { |line| "    #{Figures.printable(line)}" }.join("\n")
          "#{whole[0, LONGEST_ERROR]}\n"
        end
        ["### #{Report::Formats::Markdown.escape(title)}\n", quoted, result&.then { |found| Report::Formats::Markdown.render(found) }].compact.join("\n")
      end
    end
  end
end
