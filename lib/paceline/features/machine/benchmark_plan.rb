# frozen_string_literal: true

require "etc"

module Paceline
  module Machine
    # The plan of `machine`: one variant, which is the host, with its tests as endpoints.
    class BenchmarkPlan < Plan::Experiment
      UNNAMED = "this machine"
      TEST_TIME = 0.25

      attr_reader :tests #: Array[SpeedTest]

      # The seconds of one test in one round.
      attr_reader :test_time #: Float

      # `only` names the kinds of test to run. Without it, all of them run.
      #
      #: (Plan::Settings, ?name: String?, ?only: Array[String], ?test_time: Float?) -> void
      def initialize(settings, name: nil, only: [], test_time: nil)
        @keys = {}
        @secrets = Secrets.new
        @masked = []
        @settings = settings.with(round_time: 0.0)
        host = name.to_s.strip
        @variants = [Plan::Variant.new(host.empty? ? UNNAMED : host, [])]
        @tests = read_tests(only)
        @test_time = test_time || TEST_TIME
        freeze
      end

      #: () -> Array[Metric]
      def metrics = [Metric.fetch("geomean_ms")]

      #: (?Array[Plan::Variant]) -> Run::Record::json
      def to_h(measured = variants)
        {"unit" => "test", "test_time" => test_time, "settings" => settings.to_h,
         "variants" => measured.map(&:to_h),
         "scenario" => {"endpoints" => tests.map(&:name)}, "metrics" => metrics.map(&:name)}
      end

      private

      #: (Array[String]) -> Array[SpeedTest]
      def read_tests(words)
        kinds = words.map { |word| word.strip.downcase.tr("-", "_") }
        unknown = (kinds - SpeedTest::KINDS).first
        if unknown
          hint = Spelling.hint(unknown, SpeedTest::KINDS)
          raise InputError.new("--only: `#{unknown}` is no test.", code: :bad_value, flag: "--only",
            remedy: hint)
        end

        SpeedTest.all(Etc.nprocessors).select { |test| kinds.empty? || kinds.include?(test.kind) }
      end
    end
  end
end
