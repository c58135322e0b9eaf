# frozen_string_literal: true

module Paceline
  module Fix
    # Replaces the bytes of a source from `from` up to `to` with `text`.
    Edit = Struct.new(
      :source, #: Source
      :from, #: Integer
      :to, #: Integer
      :text #: String
    )

    class Edit
      # The text with all these edits of one source.
      #
      #: (Array[Edit]) -> String
      def self.apply(edits)
        source = edits.fetch(0).source
        done = 0
        parts = edits.sort_by { |edit| [edit.from, edit.to, edit.text] }.map do |edit|
          kept = source.slice(done, edit.from)
          done = edit.to
          kept + edit.text
        end
        parts.join + source.slice(done, source.text.bytesize)
      end

      # Each new index changes the schema's version, and the latest is right for all.
      #
      #: (Array[Edit]) -> Array[Edit]
      def self.merge(edits)
        versions, others = edits.partition do |edit|
          edit.path == Writers::Index::SCHEMA && edit.to > edit.from
        end
        others + versions.max_by(1, &:text)
      end

      #: (Array[Edit]) -> bool
      def self.overlap?(edits)
        edits.combination(2).any? do |one, other|
          one && other && one.path == other.path && one.from < other.to && other.from < one.to
        end
      end

      #: () -> String
      def path = source.path

      # The numbers of the lines that it touches.
      #
      #: () -> Range[Integer]
      def lines = source.line_at(from)..source.line_at([to - 1, from].max)
    end
  end
end
