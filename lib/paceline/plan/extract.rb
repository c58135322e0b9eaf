# frozen_string_literal: true

module Paceline
  module Plan
    # Finds the number that a command prints, such as its frames a second.
    class Extract
      NUMBER = /[-+]?(?:\d{1,3}(?:[,_]\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?/i

      # @rbs @pattern: Regexp

      #: (String) -> void
      def initialize(source)
        @pattern = Regexp.new(source)
      rescue RegexpError => error
        raise InputError, "--extract: #{error.message}. Write a regular expression, like 'fps: ([\\d.]+)'."
      end

      # The number in the last match: in its first group, if it has one. The block says why there is none.
      #
      #: (String) { (String) -> bot } -> Float
      def value(output)
        found = output.scan(@pattern).last or yield "printed nothing that matches #{self}"
        text = Array(found).compact.first.to_s
        numbers = text.scan(NUMBER).flatten
        yield "printed `#{text[0, 60]}` where #{self} should find one number" unless numbers.size == 1
        number = numbers.fetch(0).delete(",_").to_f
        (number.positive? && number.finite?) ? number : yield("printed #{numbers.fetch(0)}, and a change in percent needs numbers above zero")
      end

      # The output without the lines that hold the number.
      #
      #: (String) -> String
      def rest(output) = output.gsub(@pattern, "\0").lines.grep_v(/\0/).join

      #: () -> String
      def to_s = "/#{@pattern.source}/"
    end
  end
end
