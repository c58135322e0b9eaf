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
        found = nil #: MatchData?
        output.scan(@pattern) { found = Regexp.last_match }
        text = whole(found || yield("printed nothing that matches #{self}")) { |why| yield why }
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

      private

      # A pattern such as [\d.]+ stops short of an exponent, which belongs to the number all the same.
      #
      #: (MatchData) { (String) -> bot } -> String
      def whole(match)
        group = (1...match.size).find { |index| match[index] } || 0
        text = match[group].to_s
        before = match.string[0, match.begin(group).to_i].to_s.rjust(4)[-4..].to_s + text[0, 1].to_s
        after = text[-1..].to_s + match.string[match.end(group).to_i, 40].to_s
        yield "printed a number that #{self} takes only a part of" if before.match?(/\d(\.|e[-+])\d\z/i) || after.match?(/\A\d,\d{3}\b/)
        text + after[/\A\d(\d*(\.\d+)?(e[-+]?\d+)?)/i, 1].to_s
      end
    end
  end
end
