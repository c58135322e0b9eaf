# frozen_string_literal: true

module Paceline
  module Report
    # A result for a pull request.
    module Markdown
      class << self
        #: (Result) -> String
        def render(result)
          [
            *result.sentences.map { |sentence| "**#{escape(sentence)}**" },
            *result.warnings.map { |code, message| "> Warning (`#{code}`): #{escape(message)}" },
            *result.tables.map { |rows| table(rows) },
            *result.footnotes.map { |line| escape(line) },
            [*result.observed, result.extent, "Run: #{result.run.dir}"].map { |line| "- #{escape(line)}" }.join("\n")
          ].join("\n\n") + "\n"
        end

        private

        #: (Tables::table) -> String
        def table(rows)
          lines = rows.map { |row| row.map { |cell| escape(cell) } }
          lines.insert(1, rows.fetch(0).each_index.map { |column| Tables.words?(rows, column) ? "---" : "---:" })
          lines.map { |cells| "| #{cells.join(" | ")} |" }.join("\n")
        end

        # Names stay text: no markup, no HTML, and no mention of anyone.
        #
        #: (String) -> String
        def escape(text)
          Figures.printable(text).gsub(/[\\`*_\[\]|~#!$]/) { |char| "\\#{char}" }
            .gsub(/[&<>@]/, "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", "@" => "@&#8203;")
        end
      end
    end
  end
end
