# frozen_string_literal: true

module Paceline
  module Import
    # A result file of Rails Ruby Bench. The first version has no number.
    class RailsRubyBench < ResultFile
      #: () -> Array[String | Integer | nil]
      def self.versions = [nil, 1, 2, 3]

      #: () -> String
      def tool = "Rails Ruby Bench"

      #: () -> Array[String]
      def cohort_keys = %w[RUBY_VERSION warmup_iterations discourse_revision random_seed]

      private

      # The load lasts as long as its slowest thread.
      #
      #: (Hash[String, untyped]) -> void
      def read(data)
        lists = thread_times(data).reject(&:empty?)
        @requests = Histogram.of(lists.flatten.map { |seconds| seconds * 1000 })
        @threads = lists.map { |times| times.sum(0.0) }
        @throughput = threads.max.to_f.positive? ? requests.size / threads.max.to_f : 0.0
        @startups = numbers(section(data, "startup")["times"] || [], "startup.times")
        memory = section(data, "memory")
        master = section(memory, "master_puma_process")
        @memory_mb = megabytes(master["final_rss"] || memory["final_rss"])
      end

      #: (Hash[String, untyped]) -> Array[Array[Float]]
      def thread_times(data)
        lists = data.dig("requests", "times")
        refuse("requests.times", "a list for each load thread") unless lists.is_a?(Array)
        lists = lists.map { |times| numbers(times, "requests.times") }
        (data["version"].to_i > 1) ? lists : lists.map { |times| durations(times) }
      end

      # The first version keeps the time since its thread began.
      #
      #: (Array[Float]) -> Array[Float]
      def durations(ends)
        times = ends.zip([0.0, *ends]).map { |finish, start| finish - start.to_f }
        return times if times.none?(&:negative?)

        refuse("requests.times", "rising, as the file has no `version`")
      end
    end
  end
end
