# frozen_string_literal: true

module Paceline
  module Experiment
    # A few lines that show how two pages differ, without secrets or tokens.
    class PageDiff
      # For each side.
      LINES = 4
      WIDTH = 100

      # What a long line keeps of its text before the first difference.
      LEAD = 30

      # @rbs @pages: Array[Page]
      # @rbs @secrets: Secrets

      #: (Page, Page, Secrets) -> void
      def initialize(before, after, secrets)
        @pages = [before, after]
        @secrets = secrets
      end

      # Only these places are shown, and bare tags only where nothing else differs.
      #
      #: (Array[String]) -> Array[String]
      def lines(places)
        tags, others = places.partition { |place| place.end_with?("<>") }
        sides = (others.empty? ? tags : others).first(4 * LINES).map { |place| changes(place) }
        side("-", sides.flat_map(&:first)) + side("+", sides.flat_map(&:last))
      end

      private

      #: (String, Array[String]) -> Array[String]
      def side(sign, lines)
        shown = (lines.size > LINES) ? [*lines.first(LINES), "..."] : lines
        shown.map { |line| "#{sign} #{line}" }
      end

      # If only the order or the number of lines differs, shows them from the first difference.
      #
      #: (String) -> [Array[String], Array[String]]
      def changes(place)
        before = shown(@pages.fetch(0), place)
        after = shown(@pages.fetch(1), place)
        lost = before - after
        gained = after - before
        if lost.empty? && gained.empty?
          alike = before.zip(after).take_while { |one, other| one == other }.size
          lost = before.drop(alike)
          gained = after.drop(alike)
        end
        [cut(place, lost, gained.first), cut(place, gained, lost.first)]
      end

      # Secrets are removed first. Masking or cutting could leave a part that no longer matches.
      #
      #: (Page, String) -> Array[String]
      def shown(page, place)
        texts = page.texts[place].to_a.map do |text|
          Secrets.name?(place) ? Secrets::MASK : @secrets.scrub(text)
        end
        lines = texts.flat_map { |text| Page.mask(text).lines }
        lines.map { |line| line.split.join(" ") }.reject(&:empty?)
      end

      #: (String, Array[String], String?) -> Array[String]
      def cut(place, lines, other)
        label = Page.mask(@secrets.scrub(place)).split("/").last(2).join(" ")[0, WIDTH / 2]
        lines.map do |line|
          alike = (0...line.size).find { |index| line[index] != other.to_s[index] } || line.size
          from = (line.size > WIDTH) ? [alike - LEAD, 0].max : 0
          cut_start = "..." if from.positive?
          cut_end = "..." if line.size > from + WIDTH
          "#{label}: #{cut_start}#{line[from, WIDTH]}#{cut_end}"
        end
      end
    end
  end
end
