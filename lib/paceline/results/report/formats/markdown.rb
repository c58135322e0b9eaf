# frozen_string_literal: true

module Paceline
  module Report
    module Formats
      # A result for a pull request: the answer, the warnings and the overview.
      # The rest is folded.
      class Markdown < Format
        # GitHub refuses a comment of over 65,536 characters. This leaves room for text around it.
        LIMIT = 60_000
        LONGEST_TEXT = 1000
        MOST_ROWS = 100
        MOST_SENTENCES = 20
        OVERVIEW_ROWS = 10
        CUT = "_The rest is left out, to fit into a comment. The run's report.html has it all._"

        # Keeps a user's text from becoming markup, HTML or a mention of someone.
        #
        #: (String) -> String
        def self.escape(text)
          short = (text.size > LONGEST_TEXT) ? "#{text[0, LONGEST_TEXT]}..." : text
          escape_html(short.scrub.gsub(/[\\`*_\[\]|~#!$]/) { |char| "\\#{char}" })
        end

        #: (String) -> String
        def self.escape_html(text)
          entities = {"&" => "&amp;", "<" => "&lt;", ">" => "&gt;", "@" => "@&#8203;"}
          Figures.printable(text).gsub(/[&<>@]/, entities)
        end

        #: () -> bool
        def includes_warnings? = true

        #: () -> String
        def render
          overview = result.overview(OVERVIEW_ROWS)
          tables = result.tables
          unfolded = overview ? shown_whole(tables, overview) : tables.first(1)
          sentences = result.sentences.map { |sentence| "**#{escape(sentence)}**" }
          fit([
            *sentences.first(MOST_SENTENCES),
            *[result.next_step].compact.map { |step| listing("To settle it", step) },
            *result.warnings.map { |code, message| "> Warning (`#{code}`): #{escape(message)}" },
            *sentences.drop(MOST_SENTENCES),
            *(overview ? glance(overview) : unfolded.map { |table| grid(table) }),
            *result.listings.map { |title, text| listing(title, text) },
            *(tables - unfolded).map { |table| folded(table.title, grid(table)) },
            *footnotes(fold: !overview.nil?),
            folded("What ran", about)
          ])
        end

        private

        #: (String) -> String
        def escape(text) = Markdown.escape(text)

        #: (Array[Table], Overview) -> Array[Table]
        def shown_whole(tables, overview)
          shown = overview.tables.map { |table| CellText.grid(table) }
          tables.select { |table| shown.include?(CellText.grid(table)) }
        end

        # The overview's listings are among the result's, which are all shown.
        #
        #: (Overview) -> Array[String]
        def glance(overview)
          [
            *overview.tables.map { |table| grid(table) },
            *overview.entries.map { |heading, text| "**#{escape(heading)}**<br>#{escape(text)}" },
            *overview.notes.map { |line| escape(line) }
          ]
        end

        #: (fold: bool) -> Array[String]
        def footnotes(fold:)
          lines = result.footnotes.map { |line| escape(line) }
          (fold && lines.any?) ? [folded("Notes", lines.join("\n\n"))] : lines
        end

        # Drops whole blocks from the end, so that no table or fold is left open.
        #
        #: (Array[String]) -> String
        def fit(blocks)
          room = LIMIT - CUT.bytesize - 1
          kept = blocks.take_while { |block| (room -= block.bytesize + 2) >= 0 }
          kept << CUT if kept.size < blocks.size
          "#{kept.join("\n\n")}\n"
        end

        #: () -> String
        def about
          lines = [*result.observed, result.extent, "Run: #{RunPath.new(run)}"]
          lines.map { |line| "- #{escape(line)}" }.join("\n")
        end

        # The fence is longer than any run of backticks in the text, so the text cannot close it.
        #
        #: (String, String) -> String
        def listing(title, text)
          longest = text.scrub.split(/[^`]+/).map(&:size).max.to_i
          fence = "`" * [3, longest + 1].max
          lines = text.lines(chomp: true).map { |line| Figures.printable(line) }
          language = "diff" if text.start_with?("--- ", "diff --git ")
          ["#{escape(title)}:\n", "#{fence}#{language}", *lines, fence].join("\n")
        end

        # A summary is HTML, where a backslash escapes nothing.
        #
        #: (String, String) -> String
        def folded(summary, body)
          "<details><summary>#{Markdown.escape_html(summary)}</summary>\n\n#{body}\n\n</details>"
        end

        # A picture needs letters of one width, and spaces that stay.
        #
        #: (Table, String, Integer) -> String
        def cell(table, text, column)
          drawn = table.rows.any? { |row| row.fetch(column).is_a?(Cell::Picture) }
          (drawn && !text.empty?) ? "`#{text.tr(" ", "\u00A0")}`" : escape(text)
        end

        #: (Table) -> String
        def grid(table)
          shown = CellText.grid(table).first(MOST_ROWS + 1)
          lines = shown.map { |row| row.each_with_index.map { cell(table, _1, _2) } }
          lines << ["#{table.rows.size - MOST_ROWS} more"] if table.rows.size > MOST_ROWS
          rule = table.heading.each_index.map { |column| table.words?(column) ? "---" : "---:" }
          lines.insert(1, rule).map { |cells| "| #{cells.join(" | ")} |" }.join("\n")
        end
      end
    end
  end
end
