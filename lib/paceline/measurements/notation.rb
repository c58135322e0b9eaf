# frozen_string_literal: true

module Paceline
  module Measurements
    # How one file writes its numbers: with a decimal point or a decimal comma, and
    # perhaps with a unit of time.
    class Notation
      NUMBER = /\A([-+−]?(?:\d[\d.,_' ]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(ns|us|μs|ms|s|sec|min)?\z/i
      MISSING = %r{\A(|-|na|n/a|#n/a|nan|null|nil|none)\z}i
      MILLISECONDS = {
        "ns" => 1e-6, "us" => 1e-3, "μs" => 1e-3, "ms" => 1.0, "s" => 1e3, "sec" => 1e3, "min" => 6e4
      }.freeze #: Hash[String, Float]

      # @rbs @comma: bool
      # @rbs @units: bool

      #: (String) -> bool
      def self.number?(cell) = cell.match?(NUMBER)

      #: (String) -> bool
      def self.missing?(cell) = cell.match?(MISSING)

      # 1,234 could be either. It is a thousand only beside numbers with a decimal
      # point, or where no other number in the file shows a decimal comma.
      #
      #: (Array[String]) -> void
      def initialize(cells)
        numbers = cells.filter_map { |cell| cell[NUMBER, 1] }
        decimal = numbers.any?(/\A[-+]?0,|,(\d{1,2}|\d{4,})(e.*)?\z|\.\d{3},|\d{4},/i)
        @comma = decimal || (numbers.any?(/,/) && numbers.all?(/\A[-+]?\d{1,3},\d{3}\z|\A\d{1,2}\z/))
        @units = cells.any? { |cell| cell[NUMBER, 2] }
      end

      # With units, all values are milliseconds.
      #
      #: () -> String?
      def metric = ("mean_ms" if @units)

      # The block is told what is wrong with the cell, if anything is.
      #
      #: (String) { (String) -> bot } -> Float?
      def read(cell)
        return if Notation.missing?(cell)

        digits, unit = cell.match(NUMBER)&.captures
        value = digits && plain(digits) or yield "`#{cell[0, 40]}` is no number in the style of the others. Mend it, or leave the cell empty"
        yield "`#{cell}` has no unit, and other values have one. Add it" if @units && !unit
        yield "`#{cell}` is not above zero, which a change in percent needs. Measure more work at a time" unless value.positive? && value.finite?
        unit ? value * MILLISECONDS.fetch(unit.downcase) : value
      end

      private

      #: (String) -> Float?
      def plain(digits)
        text = digits.tr("−", "-").delete("_' ")
        text = text.tr(",.", ".,") if @comma
        text.delete(",").to_f if text.match?(/\A[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?\z/i)
      end
    end
  end
end
