# frozen_string_literal: true

module Paceline
  module Plan
    # A number with the unit that a tool printed after it. Tools scale their units, so times
    # become milliseconds and sizes megabytes, and `k` or `M` is multiplied out.
    class PrintedNumber
      MILLISECONDS = {
        %w[ns nsec nanosecond] => 1e-6, %w[us µs μs usec microsecond] => 1e-3,
        %w[ms msec millisecond milli] => 1.0, %w[s sec second] => 1e3,
        %w[m min minute] => 6e4, %w[h hr hour] => 3.6e6
      }.flat_map { |names, size| names.product([size]) }.to_h.freeze #: Hash[String, Float]
      MULTIPLES = {
        "k" => 1e3, "K" => 1e3, "thousand" => 1e3, "M" => 1e6, "million" => 1e6,
        "G" => 1e9, "billion" => 1e9, "T" => 1e12
      }.freeze #: Hash[String, Float]
      SIZE = /\A(?:([kmgt])i?|(k)ilo|(m)ega|(g)iga|(t)era)?(?:b|bytes?)\z/i

      # A unit, which may be a rate such as `MB/s`.
      UNIT = %r{\A[[:blank:]]*([[:alpha:]]+|%|(?=/[[:alpha:]]))(/[[:alpha:]]+)?}

      # The kinds that may be stored as a unit. Any other word could be a secret.
      STORABLE = %r{\A(%|[firqt]p|[a-z]{0,10}/(s|sec|min|op))\z}
      CONVERTED = {"(time)" => "ms", "(size)" => "MB"}.freeze #: Hash[String, String]

      # What follows the 1 in `1:02.5`, and in `1m2.5s` after the `m`.
      CLOCK = /\A(?::\d\d){1,2}(?:\.\d+)?(?!\d)/
      NEXT_PART = /\A[[:blank:]]*(\d+(?:\.\d+)?)(?=[[:blank:]]*[[:alpha:]])/

      attr_reader :value #: Float

      # Only numbers of the same kind can be compared. An unknown unit is its own kind.
      attr_reader :kind #: String

      # The unit as it was printed.
      attr_reader :unit #: String

      # `rest` is the text after the number.
      #
      #: (Float, String) -> void
      def initialize(number, rest)
        @unit = rest[CLOCK] || rest[UNIT].to_s.strip
        @value, @kind = rest.match?(CLOCK) ? clock(number) : convert(number, rest)
        freeze
      end

      #: () -> bool
      def time? = kind == "(time)"

      # True if Paceline can convert the unit.
      #
      #: () -> bool
      def known_unit? = kind.start_with?("(") || MULTIPLES.key?(unit)

      # The unit that `value` is in, for a report. Nil if it has none that is known.
      #
      #: () -> String?
      def value_unit
        name, slash, per = kind.partition("/")
        return "#{CONVERTED[name]}#{slash}#{per[0, 10]}" if CONVERTED.key?(name)
        return unless kind.match?(STORABLE)

        known_unit? ? kind : unit
      end

      private

      #: (Float) -> [Float, String]
      def clock(number)
        seconds = unit.split(":").drop(1).reduce(number) { |sum, part| sum * 60 + part.to_f }
        [seconds * 1000, "(time)"]
      end

      #: (Float, String) -> [Float, String]
      def convert(number, rest)
        match = UNIT.match(rest)
        return [number, ""] unless match

        word, per = match[1].to_s, match[2].to_s
        multiple = MULTIPLES[(word.size == 1) ? word : word.downcase]
        return convert(number * multiple, per + match.post_match) if multiple

        step = milliseconds(word)
        return [number * step + smaller_parts(match.post_match, step), "(time)#{per}"] if step

        size = megabytes(word)
        size ? [number * size, "(size)#{per}"] : [number, word.downcase.delete_suffix("s") + per]
      end

      # The milliseconds of the `3.5s` in `2m3.5s`. A number after seconds is a separate one.
      #
      #: (String, Float) -> Float
      def smaller_parts(rest, step)
        match = NEXT_PART.match(rest) if step > 1000
        unit = UNIT.match(match.post_match) if match
        smaller = milliseconds(unit[1].to_s) if unit
        return 0.0 unless match && unit && smaller && smaller < step

        match[1].to_f * smaller + smaller_parts(unit.post_match, smaller)
      end

      #: (String) -> Float?
      def milliseconds(word)
        MILLISECONDS[word.downcase] || MILLISECONDS[word.downcase.delete_suffix("s")]
      end

      # A megabyte is 1024 kilobytes, as in `memory_mb`.
      #
      #: (String) -> Float?
      def megabytes(word)
        match = SIZE.match(word)
        return unless match

        prefix = match.captures.compact.first || "b"
        (1024.0**("bkmgt".index(prefix.downcase).to_i - 2)).to_f
      end
    end
  end
end
