# frozen_string_literal: true

module Paceline
  module Plan
    # Finds the number that a command prints, such as its frames a second.
    class Extract
      NUMBER = /[-+]?(?:\d{1,3}(?:[,_]\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?/i

      COLOUR = /\e\[[\d;]*m/

      # The text before the seconds in `2m3.5s`, and of `2:03.5`.
      MINUTES = /(?<![\d.])0*[1-9]\d* ?(?:m|mins?|minutes?|h) ?\z/
      CLOCK = /[1-9]\d*:(?:00:)?\z/

      # @rbs @pattern: Regexp
      # @rbs @round: Integer?
      # @rbs @first: PrintedNumber?

      #: (String) -> void
      def initialize(source)
        @pattern = Regexp.new(source)
      rescue RegexpError => error
        raise InputError.new("--extract: #{error.message}.", code: :bad_value, flag: "--extract",
          remedy: "Write a regular expression, like 'fps: ([\\d.]+)'.")
      end

      # The number in the last match, or in its first group if it has one. If there is none, the
      # block gets the reason and must raise. All numbers of one `round` need comparable units.
      #
      #: (String, ?round: Integer?) { (String) -> bot } -> Float
      def value(output, round: nil, &refuse)
        found = nil #: MatchData?
        output.scan(@pattern) { found = Regexp.last_match }
        number = read(found || yield("printed nothing that matches #{self}"), &refuse)
        unless number.value.positive? && number.value.finite?
          yield "printed #{format("%g", number.value)}, " \
            "and a change in percent needs numbers above zero"
        end
        check_unit(number, round, &refuse) if round
        number.value
      end

      # The unit of the latest round's values.
      #
      #: () -> String?
      def unit = @first&.value_unit

      # The output without the lines that hold the number.
      #
      #: (String) -> String
      def rest(output) = output.gsub(@pattern, "\0").lines.grep_v(/\0/).join

      #: () -> String
      def to_s = "/#{@pattern.source}/"

      private

      # Reads past the match, as a pattern such as [\d.]+ stops before an exponent or a unit.
      #
      #: (MatchData) { (String) -> bot } -> PrintedNumber
      def read(match)
        group = (1...match.size).find { |index| match[index] } || 0
        text = match[group].to_s
        start = match.begin(group).to_i
        offset = text.index(NUMBER) || yield(not_one(text))
        before = match.string[[start - 20, 0].max...start].to_s + text[0, offset].to_s
        line = match.string[start + offset, text.size + 80].to_s.gsub(COLOUR, "")
        digits, rest = line.partition(NUMBER).drop(1).map(&:to_s) #: [String, String]
        number = PrintedNumber.new(digits.delete(",_").to_f, rest)
        in_parts = number.time? && text.match?(/\d(:| ?(m|min\w*|h\w*)(?![[:alpha:]]))/)
        yield not_one(text) unless text.scan(NUMBER).one? || in_parts
        if part?(before, digits, rest, number)
          yield "printed a number that #{self} takes only a part of"
        end
        number
      end

      #: (String) -> String
      def not_one(text) = "printed `#{text[0, 60]}` where #{self} should find one number"

      # True if the text around the digits shows that they are only a part of a number.
      #
      #: (String, String, String, PrintedNumber) -> bool
      def part?(before, digits, rest, number)
        return true if "#{before}#{digits[0]}".match?(/\d(\.|e[-+])\d\z/i)
        return true if rest.match?(/\A,\d{3}\b/)
        return true if decimal_comma?(rest)
        return digits.match?(/\A[0-5]\d\.\d/) if before.match?(CLOCK)

        number.time? && before.match?(MINUTES)
      end

      # As in `1,5 s`.
      #
      #: (String) -> bool
      def decimal_comma?(rest)
        rest.match?(/\A,\d/) && PrintedNumber.new(1.0, rest.sub(/\A,\d+/, "")).known_unit?
      end

      #: (PrintedNumber, Integer) { (String) -> bot } -> void
      def check_unit(number, round)
        @first = nil unless round == @round
        @round = round
        first = (@first ||= number)
        return if first.kind == number.kind

        now, earlier = [number, first].map { |one| one.unit.empty? ? "no unit" : "`#{one.unit}`" }
        yield "printed #{now} after its number, and another run #{earlier}. " \
          "Paceline cannot convert between those, so print the same unit each time"
      end
    end
  end
end
