# frozen_string_literal: true

require "csv"

module Paceline
  module Memory
    # The CSV file of a watch: one row for each process at each look, written at once.
    class WatchSamples
      FILE = "samples.csv"

      # @rbs @files: Array[File]

      # A long watch has a large file, so the rows are read in batches as they are needed.
      # A row that a kill cut short is left out.
      #
      #: (String) -> Enumerator[WatchRow, void]
      def self.rows(dir)
        path = File.join(dir, FILE)
        Enumerator.new do |rows|
          File.foreach(path, encoding: "UTF-8").lazy.drop(1).each_slice(1000) do |lines|
            text = lines.select { |line| line.end_with?("\n") }.join
            CsvReader.new(path).rows(text).each do |_, cells|
              rows << row(cells) if cells.size == WatchRow::COLUMNS.size
            end
          end
        rescue SystemCallError, InputError
          raise InputError.new("#{dir} is damaged: its #{FILE} cannot be read.", code: :bad_run,
            file: dir, remedy: "Watch again.")
        end
      end

      #: (Array[String]) -> WatchRow
      def self.row(cells)
        seconds, pid, parent, name = cells
        figures = cells.drop(4).map { |cell| Float(cell, exception: false) }
        unescaped = name.to_s.sub(/\A'(?=[=+\-@])/, "")
        WatchRow.of([seconds.to_f, pid.to_i, parent.to_i, unescaped, *figures])
      end
      private_class_method :row

      # `copy` is one more file to write, which must be new.
      #
      #: (String, String?) -> void
      def initialize(dir, copy)
        @files = [File.join(dir, FILE), copy].compact.map { |path| File.open(path, "wx") }
        @files.each { |file| file.sync = true }
        write("#{WatchRow::COLUMNS.join(",")}\n")
      end

      # A spreadsheet would run a name that looks like a formula.
      #
      #: (Array[WatchRow]) -> void
      def add(rows)
        cells = rows.map do |row|
          row.to_h.merge("name" => row.name.sub(/\A(?=[=+\-@])/, "'")).values
        end
        write(CSV.generate { |csv| cells.each { |row| csv << row } })
      end

      #: () -> void
      def close = @files.each(&:close)

      private

      #: (String) -> void
      def write(text) = @files.each { |file| file.write(text) }
    end
  end
end
