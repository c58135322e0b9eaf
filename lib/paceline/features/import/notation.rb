# frozen_string_literal: true

module Paceline
  module Import
    # How one file writes its numbers: with a decimal point or a decimal comma, and
    # perhaps with a unit of time, in the cells or in their heading.
    class Notation
      UNITS = /ns|us|μs|ms|s|sec|seconds|min/i
      NUMBER = /\A(?:(\d+)m(?=[\d.,]+s\z))?([-+−]?(?:\d[\d.,_' ]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(#{UNITS})?\z/i
      # A spreadsheet's error, such as #DIV/0!, is a missing value too.
      SPREADSHEET_ERROR = %r{#(n/a|div/0!|value!|ref!|num!|null!|name\?)}i
      MISSING = %r{\A(|-|na|n/a|nan|null|nil|none|#{SPREADSHEET_ERROR})\z}i
      HEADING = /(?:\A|[(\[_ ])(#{UNITS})[)\]]?\z/
      RATE = %r{/s(ec)?\b|per.sec|\((rps|fps|ips|qps|ops)\)}i

      # In only some headings, such a word may be part of a variant's name, as in `bulk_ops`.
      RATE_WORD = /(\b|_)(rps|fps|ips|qps|ops|throughput)\b/i
      MILLISECONDS = {
        "ns" => 1e-6, "us" => 1e-3, "μs" => 1e-3, "ms" => 1.0, "s" => 1e3, "sec" => 1e3, "seconds" => 1e3, "min" => 6e4
      }.freeze #: Hash[String, Float]

      # @rbs @numbers: Array[String]
      # @rbs @comma: bool
      # @rbs @units: bool
      # @rbs @rates: bool

      #: (String) -> bool
      def self.number?(cell) = cell.match?(NUMBER)

      #: (String) -> bool
      def self.missing?(cell) = cell.match?(MISSING)

      #: (Array[String], Array[String?]) -> void
      def initialize(cells, headings)
        @numbers = cells.filter_map { |cell| cell[NUMBER, 2] }
        @comma = @numbers.any?(/\A[-+]?0,|,(\d{1,2}|\d{4,})(e.*)?\z|\.\d{3},|\d{4},/i)
        times = cells.any? { |cell| cell[NUMBER, 3] }
        @rates = !times && (headings.any?(RATE) || (headings.any? && headings.all?(RATE_WORD)))
        @units = !@rates && (times || headings.any?(HEADING))
      end

      # With units, all values are milliseconds.
      #
      #: () -> String?
      def metric = @rates ? "score" : ("mean_ms" if @units)

      # A number whose point or comma could as well mark thousands, if the file does not settle that.
      #
      #: () -> String?
      def doubtful
        hundreds = @numbers.any?(/\A\d{3}\z/)
        points, commas = [".", ","].map { |sign| @numbers.select { |number| number.include?(sign) } } #: [Array[String], Array[String]]
        return if @comma || (points.any? && commas.any?)

        hundreds ? (points.first if points.all?(/\A[1-9]\d{0,2}\.\d{3}\z/)) : (commas.first if commas.all?(/\A\d{1,3},\d{3}\z/))
      end

      # The block is told what is wrong with the cell, if anything is.
      #
      #: (String, String?) { (String) -> bot } -> Float?
      def read(cell, heading)
        return if Notation.missing?(cell)

        minutes, digits, unit = cell.match(NUMBER)&.captures
        value = digits && plain(digits)&.+(minutes.to_i * 60)
        yield "`#{cell[0, 40]}` is no number in the style of the others. Mend it, or leave the cell empty" unless value
        yield "`#{cell}` is not above zero, which a change in percent needs. Measure more work at a time" unless value.positive? && value.finite?
        return value unless @units

        value * MILLISECONDS.fetch((unit || heading.to_s[HEADING, 1] || yield("`#{cell}` has no unit, and other values have one. Add it")).downcase)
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
