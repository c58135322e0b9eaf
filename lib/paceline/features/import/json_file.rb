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
        raise InputError, "#{path} is not whole JSON: #{error.message.lines.first.to_s.strip[0, 100]}. Export it again."
      end

      #: () -> Array[Column]
      def columns
        return @data["results"].map { |result| hyperfine(result) } if @data.is_a?(Hash) && list?(@data["results"], "times")
        return @data.map { |entry| ips(entry) } if list?(@data, "ips")
        return [Column.new(File.basename(@path, ".*"), numbers("the list", @data), nil)] if @data.is_a?(Array) && @data.any?(Numeric)

        raise InputError, "#{@path} is not what `hyperfine --export-json` or benchmark-ips's `json!` writes. Give one of those, or CSV."
      end

      private

      #: (untyped, String) -> bool
      def list?(entries, key) = entries.is_a?(Array) && entries.any? && entries.all? { |entry| entry.is_a?(Hash) && entry.key?(key) }

      # A failure is often quick, and must not pass for speed.
      #
      #: (Hash[String, untyped]) -> Column
      def hyperfine(result)
        name = Secrets.new.command(result["command"].to_s)
        unless Array(result["exit_codes"]).all?(0)
          raise InputError, "#{@path}: runs of `#{name}` failed, so their times say nothing. Mend it, and measure again."
        end

        Column.new(name, numbers("`#{name}`", result["times"]).map { |seconds| seconds * 1000 }, "mean_ms")
      end

      # It keeps no samples, so a file is one value: the time of an iteration.
      #
      #: (Hash[String, untyped]) -> Column
      def ips(entry) = Column.new(entry["name"].to_s, numbers("`#{entry["name"]}`", [entry["ips"]]).map { |rate| 1000 / rate }, "mean_ms")

      #: (String, untyped) -> Array[Float]
      def numbers(owner, values)
        list = Array(values) #: Array[untyped]
        list.map do |value|
          next value.to_f if (value.is_a?(Float) || value.is_a?(Integer)) && value.positive? && value.finite?

          raise InputError, "#{@path}: #{owner} has the value #{value.inspect[0, 40]}, and a change in percent needs numbers above zero." \
            "#{" Run hyperfine with --shell=none, so that it subtracts nothing." if value == 0 && @data.is_a?(Hash)}"
        end
      end
    end
  end
end
