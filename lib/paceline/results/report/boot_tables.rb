# frozen_string_literal: true

module Paceline
  module Report
    # Where the time and the memory of each variant's boot went, if the boot was profiled.
    module BootTables
      SHOWN = 10

      #: (Run::Folder) -> Array[Table]
      def self.of(run)
        tables = run.head.boot_profiles.flat_map do |variant, profile|
          profile.map { |kind, costs| table("#{kind} of #{variant}", costs) }
        end
        tables.reject(&:empty?)
      end

      # Each cost is a name, seconds and megabytes.
      #
      #: (String, Array[[String, Float, Float]]) -> Table
      def self.table(title, costs)
        shown = costs.first(SHOWN)
        rest = costs.drop(SHOWN)
        if rest.any?
          shown << ["#{rest.size} more", rest.sum(0.0) { _1[1] }, rest.sum(0.0) { _1[2] }]
        end
        rows = shown.map do |name, seconds, megabytes|
          [name, Cell::Number.new(seconds * 1000.0), Cell::Number.new(megabytes.to_f)]
        end
        Table.new([title, "time (ms)", "memory (MB)"], rows, title: "Start-up: #{title}")
      end
      private_class_method :table
    end
  end
end
