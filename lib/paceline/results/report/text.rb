# frozen_string_literal: true

require "terminal-table"

module Paceline
  module Report
    # A result for the terminal.
    module Text
      class << self
        #: (Result) -> String
        def render(result)
          [
            lines(result.sentences),
            *result.tables.map { |each| table(each) },
            *result.listings.map { |title, text| lines(["#{title}:", *text.lines(chomp: true).map { |line| "  #{line}".rstrip }]) },
            lines(result.footnotes),
            lines(result.warnings.map { |code, message| "Warning (#{code}): #{message}" }),
            lines([*result.observed, "#{result.extent}.", "The run is stored in #{result.run.dir}", *page(result)])
          ].reject(&:empty?).join("\n\n") + "\n"
        end

        #: (Table) -> String
        def table(table)
          alignments = table.heading.each_index.map { |column| table.words?(column) ? :left : :right }
          heading, *rows = CellText.grid(table).map do |row|
            row.zip(alignments).map { |text, side| {value: Figures.printable(text), alignment: side} }
          end
          style = {border_top: false, border_bottom: false, border_y: "", border_i: "", padding_left: 0, padding_right: 2}
          Terminal::Table.new(headings: heading, rows: rows, style: style).to_s.gsub(/ +$/, "")
        end

        private

        #: (Result) -> Array[String]
        def page(result) = [File.join(result.run.dir, Formats::PAGE)].select { |path| File.exist?(path) }.map { |path| "Charts: #{path}" }

        #: (Array[String]) -> String
        def lines(texts) = texts.map { |text| Figures.printable(text) }.join("\n")
      end
    end
  end
end
