# frozen_string_literal: true

module Paceline
  module Report
    # Where the time and the memory of each variant's boot went, if the run has that.
    module BootTables
      SHOWN = 10

      #: (Run::Folder) -> Array[Tables::table]
      def self.of(run)
        run.head["boot_profiles"].to_h.flat_map do |variant, profile|
          profile.reject { |_, rows| rows.empty? }.map do |kind, rows|
            rest = rows.drop(SHOWN)
            shown = rows.first(SHOWN)
            shown << ["#{rest.size} more", rest.sum { |row| row[1] }, rest.sum { |row| row[2] }] if rest.any?
            cells = shown.map { |name, seconds, megabytes| [name, Figures.number(seconds * 1000.0), Figures.number(megabytes.to_f)] }
            [["#{kind} of #{variant}", "time (ms)", "memory (MB)"], *cells]
          end
        end
      end
    end
  end
end
