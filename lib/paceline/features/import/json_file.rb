# frozen_string_literal: true

require "json"

module Paceline
  module Import
    # The JSON of hyperfine or of benchmark-ips, or a plain list of numbers.
    class JsonFile
      # @rbs @path: String
      # @rbs @data: untyped

      #: (String, String) -> void
      def initialize(path, text)
        @path = path
        @data = Nesting.json(text, path)
      rescue JSON::ParserError => error
        reason = error.message.lines.first.to_s.strip[0, 100]
        raise InputError.new("#{path} is not whole JSON: #{reason}.", code: :bad_file, file: path,
          remedy: "Export it again.")
      end

      #: () -> Array[Column]
      def columns
        if @data.is_a?(Hash) && list?(@data["results"], "times")
          @data["results"].map { |result| hyperfine(result) }
        elsif list?(@data, "ips")
          @data.map { |entry| ips(entry) }
        elsif @data.is_a?(Array) && @data.any?(Numeric)
          [Column.new(File.basename(@path, ".*"), numbers("the list", @data), nil)]
        else
          raise InputError.new("#{@path} is not what `hyperfine --export-json` or " \
            "benchmark-ips's `json!` writes.", code: :bad_file, file: @path,
            remedy: "Give one of those, or CSV.")
        end
      end

      private

      #: (untyped, String) -> bool
      def list?(entries, key)
        entries.is_a?(Array) && entries.any? && entries.all? { _1.is_a?(Hash) && _1.key?(key) }
      end

      # A run that failed is often quick, and must not count as fast.
      #
      #: (Hash[String, untyped]) -> Column
      def hyperfine(result)
        name = Secrets.new.command(result["command"].to_s)
        unless Array(result["exit_codes"]).all?(0)
          raise InputError.new("#{@path}: runs of `#{name}` failed, so their times say nothing.",
            code: :bad_file, file: @path, remedy: "Fix it, and measure again.")
        end

        times = numbers("`#{name}`", result["times"])
        Column.new(name, times.map { |seconds| seconds * 1000 }, "mean_ms")
      end

      # benchmark-ips keeps no samples, so a file gives one value: the time of an iteration.
      #
      #: (Hash[String, untyped]) -> Column
      def ips(entry)
        rates = numbers("`#{entry["name"]}`", [entry["ips"]])
        Column.new(entry["name"].to_s, rates.map { |rate| 1000 / rate }, "mean_ms")
      end

      #: (String, untyped) -> Array[Float]
      def numbers(owner, values)
        list = Array(values) #: Array[untyped]
        list.map do |value|
          number = value.is_a?(Float) || value.is_a?(Integer)
          next value.to_f if number && value.positive? && value.finite?

          hint = " Run hyperfine with --shell=none, so that it subtracts nothing."
          raise InputError.new("#{@path}: #{owner} has the value #{value.inspect[0, 40]}, and a " \
            "change in percent needs numbers above zero.#{hint if value == 0 && @data.is_a?(Hash)}",
            code: :bad_file, file: @path)
        end
      end
    end
  end
end
