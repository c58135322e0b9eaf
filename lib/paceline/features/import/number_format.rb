# frozen_string_literal: true

module Paceline
  module Import
    # How one file writes its numbers: with a decimal point or a decimal comma, and
    # perhaps with a unit of time, in the cells or in their heading.
    class NumberFormat
      UNITS = /ns|us|μs|ms|s|sec|seconds|min/i
      NUMBER = /\A(?:(\d+)m(?=[\d.,]+s\z))?
        ([-+−]?(?:\d[\d.,_'\ ]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(#{UNITS})?\z/xi

      # A spreadsheet's error, such as #DIV/0!, is a missing value too.
      SPREADSHEET_ERROR = %r{#(n/a|div/0!|value!|ref!|num!|null!|name\?)}i
      MISSING = %r{\A(|-|na|n/a|nan|null|nil|none|#{SPREADSHEET_ERROR})\z}i
      HEADING = /(?:\A|[(\[_ ])(#{UNITS})[)\]]?\z/
      RATE = %r{/s(ec)?\b|per.sec|\((rps|fps|ips|qps|ops)\)}i

      # These words count only if every heading has one. Otherwise they may be part of a
      # variant's name, as in `bulk_ops`.
      RATE_WORD = /(\b|_)(rps|fps|ips|qps|ops|throughput)\b/i
      MILLISECONDS = {
        "ns" => 1e-6, "us" => 1e-3, "μs" => 1e-3, "ms" => 1.0,
        "s" => 1e3, "sec" => 1e3, "seconds" => 1e3, "min" => 6e4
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

      # A number whose point or comma could also separate thousands, if the file leaves that open.
      #
      #: () -> String?
      def ambiguous_number
        points = @numbers.grep(/\./)
        commas = @numbers.grep(/,/)
        return if @comma || (points.any? && commas.any?)

        if @numbers.any?(/\A\d{3}\z/)
          points.first if points.all?(/\A[1-9]\d{0,2}\.\d{3}\z/)
        elsif commas.all?(/\A\d{1,3},\d{3}\z/)
          commas.first
        end
      end

      # `place` is the file and the line, for messages.
      #
      #: (String, String?, String) -> Float?
      def read(cell, heading, place)
        return if NumberFormat.missing?(cell)

        minutes, digits, unit = cell.match(NUMBER)&.captures
        number = digits && plain(digits)
        unless number
          raise InputError.new("#{place}: `#{cell[0, 40]}` is no number in the style of the " \
            "others.", code: :bad_file, remedy: "Fix it, or leave the cell empty.")
        end

        value = number + minutes.to_i * 60
        unless value.positive? && value.finite?
          raise InputError.new("#{place}: `#{cell}` is not above zero, " \
            "which a change in percent needs.", code: :bad_file,
            remedy: "Measure more work at a time.")
        end
        return value unless @units

        unit ||= heading.to_s[HEADING, 1]
        return value * MILLISECONDS.fetch(unit.downcase) if unit

        raise InputError.new("#{place}: `#{cell}` has no unit, and other values have one.",
          code: :bad_file, remedy: "Add it.")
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
