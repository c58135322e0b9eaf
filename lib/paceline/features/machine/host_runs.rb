# frozen_string_literal: true

module Paceline
  module Machine
    # One column of a comparison of hosts: the runs that share a name.
    class HostRuns
      # These facts are not compared: they are not settings, and some change by the minute.
      IGNORED = %w[load_average steal swap_used_mb proc turbo_switch].freeze #: Array[String]

      attr_reader :name #: String
      attr_reader :results #: Array[Result]

      # The hosts of a run that CombinedRun wrote.
      #
      #: (Run::Folder) -> Array[HostRuns]
      def self.all(run)
        names = run.head.raw("hosts") #: Array[String]
        names.uniq.map do |name|
          indexes = names.each_index.select { |index| names[index] == name }
          folders = indexes.map { |index| Run::Folder.new(CombinedRun.copy_dir(run.dir, index)) }
          new(name, folders.map { |folder| Result.new(folder) })
        end
      end

      #: (String, Array[Result]) -> void
      def initialize(name, results)
        @name = name
        @results = results
      end

      # A test's rate in each run that has it.
      #
      #: (String) -> Array[Float]
      def samples(test) = results.filter_map { |result| result.rates[test] }

      # By test, the geometric mean over the runs.
      #
      #: () -> Hash[String, Float]
      def rates
        tests = results.flat_map { |result| result.rates.keys }.uniq
        tests.to_h { |test| [test, Stats::Summary.geometric_mean(samples(test))] }
      end

      # Each setting of the host, with the values that it had in the runs.
      #
      #: () -> Hash[String, Array[String]]
      def settings
        runs = results.map { |result| settings_of(result) }
        keys = runs.flat_map(&:keys).uniq
        keys.to_h { |key| [key, runs.map { |run| run.fetch(key, "unknown") }.uniq] }
      end

      private

      # A nested fact gets a name with a dot, such as "io_schedulers.sda".
      #
      #: (Result) -> Hash[String, String]
      def settings_of(result)
        facts = result.run.host.to_h.except(*IGNORED).merge("disk_folder" => result.folder)
        pairs = facts.compact.flat_map do |key, value|
          next [[key, Array(value).join(", ")]] unless value.is_a?(Hash)

          prefix = "#{key}." unless key == "sysctl"
          value.compact.map { |inner, text| ["#{prefix}#{inner}", text.to_s] }
        end
        pairs.to_h
      end
    end
  end
end
