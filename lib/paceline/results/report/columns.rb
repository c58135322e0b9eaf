# frozen_string_literal: true

require "unicode/display_width"

module Paceline
  module Report
    # Fits text into a number of terminal columns. A Chinese character, for example, takes two.
    module Columns
      CUT = "…"

      class << self
        #: (String) -> Integer
        def width(text)
          text.ascii_only? ? text.size : Unicode::DisplayWidth.of(Figures.printable(text))
        end

        # Breaks the text at spaces, and within a word that is longer than a line.
        # With `most`, the last of that many lines is cut.
        #
        #: (String, Integer, ?indent: String, ?most: Integer?) -> Array[String]
        def wrap(text, columns, indent: "", most: nil)
          lines = [] #: Array[String]
          rest = Figures.printable(text)
          while width(rest) > columns && lines.size + 1 != most
            line = head(rest, columns + 1).rpartition(" ").first
            line = head(rest, columns) if line.strip.empty?
            lines << line.rstrip
            rest = indent + rest.delete_prefix(line).lstrip
          end
          lines << cut(rest, columns)
        end

        #: (String, Integer) -> String
        def cut(text, columns) = (width(text) > columns) ? head(text, columns - 1) + CUT : text

        # The short form of each name that is too long. It keeps the start and the end.
        # Names that differ only in the middle keep that part instead.
        #
        #: (Array[String], Integer) -> Hash[String, String]
        def short_names(names, columns)
          long = names.uniq.select { |name| width(name) > columns }
          long.group_by { |name| cut_middle(name, columns) }.flat_map do |short, alike|
            alike.one? ? alike.product([short]) : alike.map { [_1, telling(_1, alike, columns)] }
          end.to_h
        end

        private

        #: (String, Integer) -> String
        def head(text, columns) = fitting(text.grapheme_clusters, columns).join

        #: (String, Integer) -> String
        def tail(text, columns) = fitting(text.grapheme_clusters.reverse, columns).reverse.join

        #: (Array[String], Integer) -> Array[String]
        def fitting(characters, columns)
          room = columns
          characters.take_while { |character| (room -= width(character)) >= 0 }
        end

        #: (String, Integer) -> String
        def cut_middle(name, columns)
          start = head(name, (columns - 1) / 2)
          start + CUT + tail(name, columns - 1 - width(start))
        end

        # The part of a name around the place where it differs from the most similar of the others.
        #
        #: (String, Array[String], Integer) -> String
        def telling(name, alike, columns)
          shared = (alike - [name]).map do |other|
            name.chars.zip(other.chars).take_while { |own, theirs| own == theirs }.size
          end
          place = shared.max.to_i
          cut(CUT + tail(name[0, place].to_s, columns / 3) + name[place..].to_s, columns)
        end
      end
    end
  end
end
