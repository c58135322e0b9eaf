# frozen_string_literal: true

module Paceline
  module Machine
    # One column of a comparison of hosts: the runs that share a name.
    class Contender
      # These change from minute to minute, and are no settings.
      PASSING = %w[load_average steal swap_used_mb proc turbo_switch].freeze #: Array[String]

      attr_reader :name #: String
      attr_reader :results #: Array[Result]

      # Those of a run that Gathering wrote.
      #
      #: (Run::Folder) -> Array[Contender]
      def self.all(run)
        names = run.head.raw("hosts") #: Array[String]
        names.each.with_index(1).group_by(&:first).map do |name, own|
          new(name, own.map { |_, number| Result.new(Run::Folder.new(File.join(run.dir, "hosts", number.to_s))) })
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
      def samples(test) = results.flat_map(&:scores).select { |score| score.test.name == test }.map(&:rate)

      # By test, the geometric mean over its runs.
      #
      #: () -> Hash[String, Float]
      def rates = results.flat_map(&:scores).map { |score| score.test.name }.uniq.to_h { |test| [test, Stats::Summary.geometric_mean(samples(test))] }

      # Each setting of the host, with the values that it had in the runs.
      #
      #: () -> Hash[String, Array[String]]
      def settings
        each_run = results.map { |result| flatten(result.facts.except(*PASSING).merge("disk_folder" => result.folder)) }
        each_run.flat_map(&:keys).uniq.to_h { |key| [key, each_run.map { |found| found.fetch(key, "unknown") }.uniq] }
      end

      private

      #: (Hash[String, untyped]) -> Hash[String, String]
      def flatten(facts)
        facts.compact.flat_map do |key, value|
          next [[key, Array(value).join(", ")]] unless value.is_a?(Hash)

          value.compact.map { |inner, text| [(key == "sysctl") ? inner : "#{key}.#{inner}", text.to_s] }
        end.to_h
      end
    end
  end
end
