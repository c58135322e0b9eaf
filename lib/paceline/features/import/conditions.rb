# frozen_string_literal: true

module Paceline
  module Import
    # The settings that cohorts were measured with, and how they differ. Settings that name the
    # cohorts are meant to differ, and are left out.
    class Conditions
      # More load gives more throughput and longer times on any server.
      LOAD = %w[
        workers worker_processes wrk_concurrency wrk_connections wrk_close_connection
      ].freeze #: Array[String]
      OTHERS = [
        "worker_iterations", "warmup_iterations", "puma_processes", "puma_threads",
        "discourse_revision", "warmup_seconds", "benchmark_seconds", "server_cmd", "url",
        "rack_env", "ec2 instance type"
      ].freeze #: Array[String]

      # @rbs @cohorts: Hash[String, Hash[String, Array[String]]]

      # The values that a cohort's files have for each setting, except those in `named`.
      #
      #: (Array[ResultFile], Array[String]) -> Hash[String, Array[String]]
      def self.of(files, named)
        found = (LOAD + OTHERS - named).to_h do |key|
          values = files.map { |file| file.facts[key] }.compact
          [key, values.map { |value| value.to_s.strip }.uniq.sort]
        end
        found.reject { |_, values| values.empty? }
      end

      # Takes the result of `of` for each cohort. The first is the baseline.
      #
      #: (Hash[String, Hash[String, Array[String]]]) -> void
      def initialize(cohorts)
        @cohorts = cohorts
      end

      # Why a cohort cannot be judged against the baseline, if it cannot.
      #
      #: (String) -> String?
      def doubt(name)
        key = (differing(name) & LOAD).first
        "they were not under the same load (`#{key}`)" if key
      end

      #: () -> Array[String]
      def warnings = @cohorts.keys.flat_map { |name| [between(name), within(name)].compact }

      private

      #: () -> String
      def baseline = @cohorts.keys.fetch(0)

      #: (String) -> Array[String]
      def differing(name)
        own = @cohorts.fetch(name)
        @cohorts.fetch(baseline).select { |key, values| own.key?(key) && own[key] != values }.keys
      end

      #: (String, String) -> String
      def shown(name, key) = @cohorts.fetch(name).fetch(key).first(4).join(" and ")

      #: (String) -> String?
      def between(name)
        found = differing(name).map do |key|
          "`#{key}` (#{shown(name, key)} against #{shown(baseline, key)})"
        end
        return if found.empty?

        "#{name} also differs from #{baseline} in #{found.join(", ")}. " \
          "If that is what you compare, name it in --cohorts-by."
      end

      #: (String) -> String?
      def within(name)
        mixed = @cohorts.fetch(name).select { |_, values| values.size > 1 }.keys
        return if mixed.empty?

        found = mixed.map { |key| "`#{key}` (#{shown(name, key)})" }
        "The files of #{name} differ in #{found.join(", ")}. Part them with --cohorts-by."
      end
    end
  end
end
