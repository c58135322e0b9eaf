# frozen_string_literal: true

module Paceline
  module Report
    module Formats
      # A result for the terminal: at a glance, or with every table.
      class Text < Format
        #: () -> bool
        def includes_warnings? = true

        #: () -> String
        def render = (verbose? || !result.overview(0)) ? whole : ShortText.new(result, screen).to_s

        private

        #: () -> String
        def whole
          paragraphs = [
            answer,
            *result.tables.map { |table| [TextTable.new(table, screen).to_s] },
            *result.listings.map { |title, text| listing(title, text) },
            prose(result.footnotes),
            prose(warning_lines).map { |line| screen.tint(line, :warning) },
            about
          ]
          "#{paragraphs.reject(&:empty?).map { |lines| lines.join("\n") }.join("\n\n")}\n"
        end

        #: () -> Array[String]
        def answer
          step = result.next_step
          sentences = prose(result.sentences).map { |line| screen.bold(line) }
          step ? [*sentences, Figures.printable("To settle it: #{step}")] : sentences
        end

        #: (String, String) -> Array[String]
        def listing(title, text)
          printable(["#{title}:", *text.lines(chomp: true).map { |line| "  #{line}".rstrip }])
        end

        #: () -> Array[String]
        def about
          page = File.join(run.dir, PAGE)
          charts = "Charts: #{page}" if File.exist?(page)
          paths = ["The run is stored in #{run.dir}", charts].compact
          facts = [*result.observed, "#{result.extent}.", run.head.time_spent&.to_s].compact
          prose(facts) + printable(paths)
        end

        # In a file or a pipe, each sentence stays on one line, where grep can find it.
        #
        #: (Array[String]) -> Array[String]
        def prose(texts)
          return printable(texts) unless screen.terminal?

          texts.flat_map { |text| Columns.wrap(text, screen.width, indent: "  ") }
        end

        #: (Array[String]) -> Array[String]
        def printable(texts) = texts.map { |text| Figures.printable(text) }
      end
    end
  end
end
