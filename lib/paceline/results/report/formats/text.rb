# frozen_string_literal: true

module Paceline
  module Report
    module Formats
      # A result for the terminal.
      class Text < Format
        #: () -> bool
        def includes_warnings? = true

        #: () -> String
        def render
          paragraphs = [
            lines(result.sentences),
            *result.tables.map { |table| TextTable.render(table) },
            *result.listings.map { |title, text| listing(title, text) },
            lines(result.footnotes),
            lines(warning_lines),
            lines(about)
          ]
          "#{paragraphs.reject(&:empty?).join("\n\n")}\n"
        end

        private

        #: (String, String) -> String
        def listing(title, text)
          lines(["#{title}:", *text.lines(chomp: true).map { |line| "  #{line}".rstrip }])
        end

        #: () -> Array[String]
        def about
          page = File.join(run.dir, PAGE)
          charts = "Charts: #{page}" if File.exist?(page)
          [*result.observed, "#{result.extent}.", "The run is stored in #{run.dir}", charts].compact
        end

        #: (Array[String]) -> String
        def lines(texts) = texts.map { |text| Figures.printable(text) }.join("\n")
      end
    end
  end
end
