# frozen_string_literal: true

module Paceline
  module Report
    # A result for a pull request: the answer, the warnings and the first table, with the rest folded.
    module Markdown
      # GitHub refuses a comment of over 65,536 characters. This leaves room for what is put around it.
      LIMIT = 60_000
      LONGEST_TEXT = 1000
      MOST_ROWS = 100
      MOST_SENTENCES = 20
      CUT = "_The rest is left out, to fit into a comment. The run's report.html has it all._"

      class << self
        #: (Result) -> String
        def render(result)
          tables = result.tables
          sentences = result.sentences.map { |sentence| "**#{escape(sentence)}**" }
          about = [*result.observed, result.extent, "Run: #{result.run.dir}"].map { |line| "- #{escape(line)}" }
          fit([
            *sentences.first(MOST_SENTENCES),
            *result.warnings.map { |code, message| "> Warning (`#{code}`): #{escape(message)}" },
            *sentences.drop(MOST_SENTENCES), *tables.first(1).map { |each| table(each) },
            *result.listings.map { |title, text| listing(title, text) },
            *tables.drop(1).map { |each| folded(each.title, table(each)) },
            *result.footnotes.map { |line| escape(line) }, folded("What ran", about.join("\n"))
          ])
        end

        # Names stay text: no markup, no HTML, and no mention of anyone.
        #
        #: (String) -> String
        def escape(text)
          short = (text.size > LONGEST_TEXT) ? "#{text[0, LONGEST_TEXT]}..." : text
          entities(Figures.printable(short).gsub(/[\\`*_\[\]|~#!$]/) { |char| "\\#{char}" })
        end

        private

        # Whole blocks are dropped from the end, so that no table or fold is left open.
        #
        #: (Array[String]) -> String
        def fit(blocks)
          room = LIMIT - CUT.bytesize - 1
          kept = blocks.take_while { |block| (room -= block.bytesize + 2) >= 0 }
          "#{[*kept, *(CUT if kept.size < blocks.size)].join("\n\n")}\n"
        end

        # No run of backticks in the text can close its fence.
        #
        #: (String, String) -> String
        def listing(title, text)
          fence = "`" * [3, *text.scrub.split(/[^`]+/).map { |run| run.size + 1 }].max.to_i
          ["#{escape(title)}:\n", fence, *text.lines(chomp: true).map { |line| Figures.printable(line) }, fence].join("\n")
        end

        # A summary is HTML, where a backslash escapes nothing.
        #
        #: (String, String) -> String
        def folded(summary, body) = "<details><summary>#{entities(Figures.printable(summary))}</summary>\n\n#{body}\n\n</details>"

        #: (Table) -> String
        def table(table)
          lines = CellText.grid(table).first(MOST_ROWS + 1).map { |row| row.map { escape(_1) } }
          lines << ["#{table.rows.size - MOST_ROWS} more"] if table.rows.size > MOST_ROWS
          rule = table.heading.each_index.map { |column| table.words?(column) ? "---" : "---:" }
          lines.insert(1, rule).map { |cells| "| #{cells.join(" | ")} |" }.join("\n")
        end

        #: (String) -> String
        def entities(text) = text.gsub(/[&<>@]/, "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", "@" => "@&#8203;")
      end
    end
  end
end
