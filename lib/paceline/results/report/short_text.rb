# frozen_string_literal: true

module Paceline
  module Report
    # A result at a glance. A comparison of two variants takes at most HEIGHT lines, because each
    # part gets only the room that the parts before it have left: the answer, the run's folder,
    # the warnings, and then the overview.
    class ShortText
      HEIGHT = 20
      WIDEST_NAME = 36

      # The lines that later sentences must leave for the warnings and the overview.
      RESERVED = 5

      # The lines that an overview needs besides its rows: a heading, and a count of the rest.
      FRAME = 3
      MOST_WARNING_LINES = 4

      # @rbs @result: Result
      # @rbs @screen: Screen
      # @rbs @short_names: Hash[String, String]
      # @rbs @long_name: Regexp

      #: (Result, Screen) -> void
      def initialize(result, screen)
        @result = result
        @screen = screen
        @short_names = Columns.short_names(result.names + result.run.endpoints, WIDEST_NAME)
        @long_name = Regexp.union(@short_names.keys.sort_by { |name| -name.size })
      end

      #: () -> String
      def to_s
        footer = about
        top = answer(HEIGHT - footer.size)
        room = height(top) - top.size - footer.size
        warnings = ShortWarnings.new(shortened_warnings, @screen)
        least = warnings.lines((room - FRAME).clamp(1, MOST_WARNING_LINES)).size
        middle = overview(room - least)
        spare = [room - middle.size - 2, least].max
        join([top, middle, warnings.lines(bounded? ? spare : HEIGHT), footer], height(top))
      end

      private

      #: () -> bool
      def bounded? = @result.plain? && @result.names.size == 2

      # Where the height is not bounded, a long answer does not squeeze the other parts.
      #
      #: (Array[String]) -> Integer
      def height(answer) = bounded? ? HEIGHT : HEIGHT + answer.size

      # Parts have a blank line between them while there is room for one.
      #
      #: (Array[Array[String]], Integer) -> String
      def join(parts, height)
        first, *later = parts.reject(&:empty?)
        spare = bounded? ? height - parts.sum(&:size) : later.size
        spaced = later.flat_map.with_index { |lines, index| (index < spare) ? ["", *lines] : lines }
        "#{[*first, *spaced].join("\n")}\n"
      end

      #: (String) -> String
      def shorten(text) = text.gsub(@long_name, @short_names)

      #: (String, ?indent: String, ?most: Integer?) -> Array[String]
      def wrap(text, indent: "", most: nil)
        Columns.wrap(shorten(text), @screen.width, indent: indent, most: most)
      end

      #: () -> Array[[String, String]]
      def shortened_warnings = @result.warnings.map { |code, message| [code, shorten(message)] }

      # The first sentence is never cut, because it must be true on its own.
      #
      #: (Integer) -> Array[String]
      def answer(room)
        first, *later = @result.sentences
        lines = wrap(first.to_s).map { |line| @screen.bold(@screen.tint(line, @result.mood)) }
        step = next_step
        later.each_with_index do |sentence, index|
          left = room - RESERVED - lines.size - step.size - (later.size - index - 1)
          lines += wrap(sentence, most: ([left, 1].max if bounded?)).map do |line|
            @screen.tint(line, @result.sections.filter_map { _1.mood(sentence) }.first)
          end
        end
        lines + step
      end

      #: () -> Array[String]
      def next_step
        command = @result.next_step
        command ? ["To settle it: #{@screen.bold(Figures.printable(command))}"] : []
      end

      #: (Integer) -> Array[String]
      def overview(room)
        found = @result.overview([room - FRAME, 0].max)
        return [] unless found

        blocks = [
          *found.tables.map { |table| TextTable.new(table, @screen).fitted },
          found.entries.flat_map { |heading, text| entry(heading, text) },
          *found.listings.map { |title, text| listing(title, text) }
        ]
        lines = blocks.reject(&:empty?).flat_map { |block| ["", *block] }.drop(1)
        lines << "" if found.notes.any? && (found.listings.any? || found.entries.any?)
        lines += found.notes.flat_map { |note| wrap(note) }
        bounded? ? lines.first([room, 0].max) : lines
      end

      #: (String, String) -> Array[String]
      def entry(heading, text)
        [*wrap(heading, indent: "   ").map { @screen.bold(_1) }, *wrap("   #{text}", indent: "   ")]
      end

      #: (String, String) -> Array[String]
      def listing(title, text)
        ["#{title}:", *text.lines(chomp: true).map { "  #{_1}" }].map { Figures.printable(_1) }
      end

      # A path is never cut or broken, so that it can be copied.
      #
      #: () -> Array[String]
      def about
        path = RunPath.new(@result.run)
        page = File.join(path.to_s, Formats::PAGE)
        hints = [path.word, "RUN"].map { |name| "Every table: paceline report #{name} --verbose" }
        spent = @result.run.head.time_spent
        lines = [
          *wrap("#{@result.extent}.", most: 1),
          *(wrap(spent.to_s, most: 1) if spent).to_a,
          "The run is stored in #{path}",
          ("Charts: #{page}" if File.exist?(page)),
          hints.find { |text| Columns.width(text) <= @screen.width }
        ]
        lines.compact.map { |line| @screen.faint(Figures.printable(line)) }
      end
    end
  end
end
