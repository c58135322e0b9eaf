# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # The requests for one route with the same query names: their count and a uniform sample.
      # Each request gets a random key, and the lowest keys are kept. That way two samples can be
      # merged into one that is still uniform.
      class Group
        SIZE = 40

        # A page's values must leave room for the other pages in the file.
        BYTES = 6000

        attr_reader :spec #: String

        # The query's names, still escaped.
        attr_reader :names #: Array[String]
        attr_reader :count #: Integer
        attr_reader :sample #: Array[[Float, String]]

        #: (String, Array[String]) -> void
        def initialize(spec, names)
          @spec = spec
          @names = names
          @count = 0
          @sample = []
        end

        # The block returns the path and query. It is called only if the request is sampled.
        #
        #: (Float) { () -> String } -> void
        def add(key)
          @count += 1
          return if sample.size == SIZE && key >= sample.fetch(-1).first

          index = sample.bsearch_index { |other, _| other > key } || sample.size
          sample.insert(index, [key, yield])
          sample.pop if sample.size > SIZE
        end

        #: (Group) -> void
        def merge(other)
          @count += other.count
          @sample = (sample + other.sample).min_by(SIZE, &:first)
        end

        #: () -> String
        def name = names.empty? ? spec : "#{spec}?#{names.uniq.join("&")}"

        # `records` are values for the route's parameters from the app's own data.
        #
        #: (Integer, Array[Page::row]) -> Page
        def page(weight, records)
          route = Route.new(spec)
          words = names.map { |name| Names.word(Url.decode(name)) }
          columns = Names.distinct(route.columns + words).last(names.size)
          query = names.zip(columns).map { |name, column| "#{name}={{#{column}}}" }.join("&")
          pattern = [route.pattern, query].reject(&:empty?).join("?")
          title = name[0, 120].to_s
          rows = within_size(rows(route, columns))
          if rows.empty?
            return Page.new(title, weight, pattern, rows,
              problem: "its values are not text in UTF-8.")
          end

          fallback = records.zip(rows.cycle).map { |record, row| row.to_h.merge(record) }
          Page.new(title, weight, pattern, rows, fallback_rows: fallback)
        end

        private

        #: (Route, Array[String]) -> Array[Page::row]
        def rows(route, columns)
          all = sample.filter_map do |_, target|
            path, _, query = target.partition("?")
            fields = columns.zip(Url.fields(query))
            route.read(path)&.merge(fields.to_h { |column, field| [column, field&.last.to_s] })
          end
          all.select { |row| row.values.all?(&:valid_encoding?) }
        end

        #: (Array[Page::row]) -> Array[Page::row]
        def within_size(rows)
          room = BYTES
          rows.take_while do |row|
            fits = room.positive?
            room -= Yaml.flow(row).bytesize
            fits
          end
        end
      end
    end
  end
end
