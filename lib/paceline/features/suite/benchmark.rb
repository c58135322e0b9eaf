# frozen_string_literal: true

require "shellwords"

module Paceline
  module Suite
    # One file of a suite. If it calls `benchmark`, that block is timed in a worker; otherwise the whole script is.
    class Benchmark
      RUNNER = File.join(Sandbox::Launch::PROBE, "scripts/benchmark.rb")

      attr_reader :path #: String

      # @rbs @call: String?

      #: (String) -> void
      def initialize(path)
        @path = path
        @call, second = TextFile.read(path, limit_mb: 20).lines.grep(/\A\s*benchmark(\(|\s+(do\b|\{|\w+:))/)
        raise InputError, "#{path} calls `benchmark` twice. Give each block a file of its own." if second
      end

      #: () -> String
      def name = File.basename(path, ".rb")

      #: () -> bool
      def worker? = !@call.nil?

      # What its iterations are called.
      #
      #: () -> String
      def unit = @call.to_s[/\bunit:\s*["'](\w+)/, 1] || (worker? ? "iterations" : "runs")

      # The path is relative, so that each ref runs its own.
      #
      #: () -> Plan::CommandLine
      def line = Plan::CommandLine.new(Shellwords.join(["ruby", *(RUNNER if worker?), "./#{File.basename(path)}"]), nil)
    end
  end
end
