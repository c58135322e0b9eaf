# frozen_string_literal: true

module Paceline
  # Reads numbers, durations and percentages as users type them.
  module Quantity
    NUMBER = /\d+(?:\.\d+)?|\.\d+/
    SECONDS = {
      "ms" => 0.001, "s" => 1.0, "sec" => 1.0, "m" => 60.0, "min" => 60.0, "h" => 3600.0
    }.freeze #: Hash[String, Float]

    class << self
      #: (String, Range[Integer]) -> Integer
      def count(text, range)
        value = text.strip.delete("_").to_i if text.match?(/\A\s*\d[\d_]*\s*\z/)
        return value if value && range.cover?(value)

        raise InputError.new("`#{text}` is not a whole number from #{range.begin} to #{range.end}.",
          code: :bad_value)
      end

      #: (String, max: Integer) -> Float
      def positive(text, max:)
        value = text.to_f
        return value if text.match?(/\A\s*#{NUMBER}\s*\z/o) && value.positive? && value <= max

        raise InputError.new("`#{text}` is not a number above 0 and up to #{max}.",
          code: :bad_value)
      end

      # A bare number is seconds.
      #
      #: (String) -> Float
      def seconds(text)
        compact = text.downcase.delete(" ").sub(/\A#{NUMBER}\z/o, "\\0s")
        part = /(#{NUMBER})(#{Regexp.union(SECONDS.keys.sort_by { |unit| -unit.size })})/o
        total = compact.scan(part).sum(0.0) { |match| match[0].to_f * SECONDS.fetch(match[1].to_s) }
        return total if compact.gsub(part, "").empty? && total.positive? && total <= 86_400 * 7

        raise InputError.new("`#{text}` is not a duration of up to a week.", code: :bad_value,
          remedy: "Write it like 500ms, 5s, 15m or 1h30m.")
      end

      # A megabyte is 1024 kilobytes, as in `memory_mb`, and a bare number is megabytes.
      #
      #: (String) -> Float
      def megabytes(text)
        number, unit = text.match(/\A\s*(#{NUMBER})\s*(?:([kmgt])i?b?)?\s*\z/io)&.captures
        size = number.to_f * 1024.0**("kmgt".index((unit || "m").downcase).to_i - 1)
        return size.to_f if size.to_f.between?(1, 1 << 24)

        raise InputError.new("`#{text}` is not a size from 1 MB to 16 TB.", code: :bad_value,
          remedy: "Write it like 512MB or 2GB.")
      end

      # One duration, or a range of them. Zero gives nil.
      #
      #: (String) -> Range[Float]?
      def span(text)
        first, sign, last = text.partition(/\.\.|-/)
        from = seconds_or_zero(first)
        to = sign.empty? ? from : seconds_or_zero(last)
        if from > to
          raise InputError.new("`#{text}` runs backward.", code: :bad_value,
            remedy: "Write it like 500ms..2s.")
        end

        from..to if to.positive?
      end

      # A bare number below one could be a fraction or a percentage. It is accepted only if just
      # one of the two is in the range.
      #
      #: (String, Range[Float]) -> Float
      def fraction(text, percents)
        number, sign = text.match(/\A\s*(#{NUMBER})\s*(%?)\s*\z/o)&.captures
        readings = number ? [number.to_f] : [] #: Array[Float]
        readings << number.to_f * 100 if sign == "" && number.to_f < 1
        first, second = readings.uniq.select { |percent| percents.cover?(percent) }
        if second
          raise InputError.new("`#{text}` could be #{"%g" % first}% or #{"%g" % second}%.",
            code: :bad_value, remedy: "Write it with a % sign.")
        end
        return (first / 100).round(12).to_f if first

        raise InputError.new("`#{text}` is not a percentage from #{"%g" % percents.begin}% to " \
          "#{"%g" % percents.end}%.", code: :bad_value)
      end

      private

      #: (String) -> Float
      def seconds_or_zero(text) = text.match?(/\A\s*0+(\.0+)?\s*m?s?\s*\z/) ? 0.0 : seconds(text)
    end
  end
end
