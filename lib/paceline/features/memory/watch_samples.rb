# frozen_string_literal: true

require "csv"

module Paceline
  module Memory
    # The file of a watch: one row for each process at each look, on disk as soon as it is taken.
    class WatchSamples
      FILE = "samples.csv"

      # @rbs @files: Array[File]

      # A row that a kill cut short is left out.
      #
      #: (String) { (Hash[String, untyped]) -> void } -> void
      def self.each(dir)
        each_row(dir) do |cells|
          next unless cells.size == WatchSampler::COLUMNS.size

          yield WatchSampler::COLUMNS.zip(cells).to_h { |column, cell| [column, value(column, cell.to_s)] }
        end
      end

      # The file of a long watch is large, so it is read in batches of lines.
      #
      #: (String) { (Array[String]) -> void } -> void
      def self.each_row(dir)
        path = File.join(dir, FILE)
        reader = CsvReader.new(path)
        File.foreach(path, encoding: "UTF-8").lazy.drop(1).each_slice(1000) do |lines|
          text = lines.select { |line| line.end_with?("\n") }.join
          reader.rows(text).each { |_, cells| yield cells }
        end
      rescue SystemCallError, InputError
        raise InputError, "#{dir} is damaged: its #{FILE} cannot be read. Watch again."
      end

      #: (String, String) -> untyped
      def self.value(column, cell)
        return cell.sub(/\A'(?=[=+\-@])/, "") if column == "name"

        %w[pid parent].include?(column) ? cell.to_i : Float(cell, exception: false)
      end
      private_class_method :each_row, :value

      # `copy` is one more file to write, which must be new.
      #
      #: (String, String?) -> void
      def initialize(dir, copy)
        @files = [File.join(dir, FILE), copy].compact.map { |path| File.open(path, "wx").tap { |file| file.sync = true } }
        write("#{WatchSampler::COLUMNS.join(",")}\n")
      end

      # A spreadsheet would run a name that looks like a formula.
      #
      #: (Array[Hash[String, untyped]]) -> void
      def add(rows)
        cells = rows.map { |row| row.merge("name" => row.fetch("name").sub(/\A(?=[=+\-@])/, "'")).values }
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
