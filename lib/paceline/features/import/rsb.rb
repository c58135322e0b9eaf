# frozen_string_literal: true

module Paceline
  module Import
    # A result file of RSB, which holds wrk's histograms.
    class Rsb < ResultFile
      #: () -> Array[String | Integer | nil]
      def self.versions = ["wrk:2"]

      #: () -> String
      def tool = "RSB"

      #: () -> Array[String]
      def cohort_keys = ["rvm current", "warmup_seconds", "benchmark_seconds", "server_cmd", "url"]

      private

      #: (Hash[String, untyped]) -> void
      def read(data)
        benchmark = section(section(data, "requests"), "benchmark")
        seconds = facts["benchmark_seconds"]
        unless seconds.is_a?(Numeric) && seconds.positive?
          refuse("settings.benchmark_seconds", "a positive number")
        end
        @requests = histogram(benchmark["latencies"], "latencies", 1000.0)
        @rates = histogram(benchmark["req_per_sec"] || [], "req_per_sec", 1.0)
        @throughput = requests.size.fdiv(seconds)
        errors = section(benchmark, "errors").values
        @errors = numbers(errors, "requests.benchmark.errors").sum.to_i
        @memory_mb = megabytes(section(data, "mem")["final bytes"])
        # Puma's tag ends in the runner's process id, which would make each batch its own cohort.
        facts["server_cmd"] &&= facts["server_cmd"].to_s.sub(/(--tag \S+?)_\d+\b/, "\\1")
      end

      #: (untyped, String, Float) -> Histogram
      def histogram(list, name, divisor)
        place = "requests.benchmark.#{name}"
        flat = numbers(list, place)
        refuse(place, "pairs of a value and its count") if flat.size.odd?
        counts = Hash.new(0) #: Hash[Float, Integer]
        flat.each_slice(2) { |value, count| counts[value.to_f / divisor] += count.to_i }
        Histogram.new(counts)
      end
    end
  end
end
