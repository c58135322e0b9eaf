# frozen_string_literal: true

require "shellwords"

module Paceline
  module Plan
    # One file of a suite. If it calls `benchmark`, a worker times that block.
    # Otherwise the whole script is timed.
    class BenchmarkFile
      RUNNER = File.join(Sandbox::Launch::PROBE, "scripts/benchmark.rb")
      CALL = /\A\s*benchmark(\(|\s+(do\b|\{|\w+:))/

      attr_reader :path #: String

      # @rbs @call: String?

      #: (String) -> void
      def initialize(path)
        @path = path
        @call, second = TextFile.read(path, limit_mb: 20).lines.grep(CALL)
        return unless second

        raise InputError.new("#{path} calls `benchmark` twice.", code: :bad_file, file: path,
          remedy: "Give each block a file of its own.")
      end

      #: () -> String
      def name = File.basename(path, ".rb")

      #: () -> bool
      def worker? = !@call.nil?

      # What its iterations are called.
      #
      #: () -> String
      def unit = @call.to_s[/\bunit:\s*["'](\w+)/, 1] || (worker? ? "iterations" : "runs")

      # The path is relative, so that each git ref runs its own copy of the file.
      #
      #: () -> CommandLine
      def command_line
        words = ["ruby", *(RUNNER if worker?), "./#{File.basename(path)}"]
        CommandLine.new(Shellwords.join(words), nil)
      end
    end
  end
end
