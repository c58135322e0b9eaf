# frozen_string_literal: true

module Paceline
  module Init
    # A draft's `data:`. Pages with the same values share a name.
    class Pools
      NUMBER = /\A(0|[1-9]\d{0,17})\z/

      # A range that holds this share of the values stands for them all.
      DENSE = 0.9

      # @rbs @pools: Hash[String, untyped]

      #: () -> void
      def initialize
        @pools = {}
      end

      # The page's path as a scenario writes it.
      #
      #: (Page) -> String
      def template(page)
        return page.paths.fetch(0) if page.rows.uniq.size == 1

        columns = page.rows.fetch(0).keys
        if columns.one?
          name = add(columns.fetch(0), values(page.rows.flat_map(&:values)))
          return page.pattern.sub(Scenario::Template::PLACEHOLDER, "{{#{name}}}")
        end

        rows = page.rows.map { |row| row.transform_values { |value| plain(value) } }
        name = add("#{columns.first(2).join("_")}_row", rows)
        page.pattern.gsub("{{", "{{#{name}.")
      end

      # Recorded text as a template. Data is never searched for placeholders, so
      # that is where a literal `{{` can live.
      #
      #: (String) -> String
      def literal(text)
        @pools["braces"] = ["{{"] if text.include?("{{")
        text.gsub("{{", "{{braces}}")
      end

      #: () -> Array[String]
      def lines = @pools.flat_map { |name, values| Yaml.pair(name, values) }

      private

      #: (String, untyped) -> String
      def add(name, values)
        same, = @pools.find { |other, known| known == values && other.sub(/_\d+\z/, "") == name }
        same || Names.unused(name, @pools.keys).tap { |free| @pools[free] = values }
      end

      # Repeats stay, since they make a popular value as likely as it was.
      #
      #: (Array[String]) -> untyped
      def values(texts)
        return texts.sort unless texts.all?(NUMBER)

        numbers = texts.map(&:to_i).sort
        run = numbers.slice_when { |left, right| right != left + 1 }.max_by(&:size).to_a
        (run.size >= DENSE * numbers.size && numbers.uniq == numbers) ? run.fetch(0)..run.fetch(-1) : numbers
      end

      #: (String) -> (String | Integer)
      def plain(text) = text.match?(NUMBER) ? text.to_i : text
    end
  end
end
