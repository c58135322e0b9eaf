# frozen_string_literal: true

module Paceline
  module CLI
    # Fits help into 100 columns. It wraps long lines, and never cuts them.
    module HelpText
      WIDTH = 100

      class << self
        # A term, and its text from the column `indent` on. A long term gets a line of its own.
        #
        #: (String, String, Integer) -> Array[String]
        def row(term, text, indent)
          start = "  #{term}"
          lines = wrap(text, indent)
          return [start, *lines] if start.size + 2 > indent

          [start.ljust(indent) + lines.fetch(0).lstrip, *lines.drop(1)]
        end

        #: (String, Integer) -> Array[String]
        def wrap(text, indent)
          return [""] if text.empty?

          pieces = text.scan(/\S.{0,#{WIDTH - indent - 1}}(?= |\z)|\S+/)
          pieces.map { |piece| "#{" " * indent}#{piece}" }
        end

        # Breaks a long command line before a flag, so that it can still be pasted into a shell.
        #
        #: (String) -> Array[String]
        def example(line)
          flag = line.rindex(/(?<=\S) --/, WIDTH - 2)
          return [line] if line.size <= WIDTH || !flag

          ["#{line[...flag]} \\", *example("     #{line[flag..]}")]
        end
      end
    end
  end
end
