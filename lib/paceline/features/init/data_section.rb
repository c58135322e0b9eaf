# frozen_string_literal: true

module Paceline
  module Init
    # A draft's `data:`. Pages with the same values share a name.
    class DataSection
      NUMBER = /\A(0|[1-9]\d{0,17})\z/

      # If consecutive numbers make up this share of the values, only their range is written.
      DENSE = 0.9

      # @rbs!
      #   type pool = Range[Integer] | Array[Integer] | Array[String] |
      #     Array[Hash[String, String | Integer]]

      # @rbs @pools: Hash[String, pool]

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

      # Recorded text as a template. A literal `{{` is put in the data, because data is never
      # searched for placeholders.
      #
      #: (String) -> String
      def literal(text)
        @pools["braces"] = ["{{"] if text.include?("{{")
        text.gsub("{{", "{{braces}}")
      end

      #: () -> Array[String]
      def lines = @pools.flat_map { |name, values| Yaml.pair(name, values) }

      private

      #: (String, pool) -> String
      def add(name, values)
        same, = @pools.find { |other, known| known == values && other.sub(/_\d+\z/, "") == name }
        return same if same

        free = Names.unused(name, @pools.keys)
        @pools[free] = values
        free
      end

      # Repeated values are kept, so that a popular value is drawn as often as it was seen.
      #
      #: (Array[String]) -> pool
      def values(texts)
        return texts.sort unless texts.all?(NUMBER)

        numbers = texts.map(&:to_i).sort
        run = numbers.slice_when { |left, right| right != left + 1 }.max_by(&:size).to_a
        dense = run.size >= DENSE * numbers.size && numbers.uniq == numbers
        dense ? run.fetch(0)..run.fetch(-1) : numbers
      end

      #: (String) -> (String | Integer)
      def plain(text) = text.match?(NUMBER) ? text.to_i : text
    end
  end
end
