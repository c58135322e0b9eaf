# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # The requests for one route with the same query names: their number, and an
      # even sample of them. Each request draws a lot and the lowest lots stay, so two
      # samples merge into one that is just as even.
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

        # The block gives the path and query, if they are to be kept.
        #
        #: (Float) { () -> String } -> void
        def add(lot)
          @count += 1
          return if sample.size == SIZE && lot >= sample.fetch(-1).first

          sample.insert(sample.bsearch_index { |other, _| other > lot } || sample.size, [lot, yield])
          sample.pop if sample.size > SIZE
        end

        #: (Group) -> void
        def absorb(other)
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
          columns = Names.distinct(route.columns + names.map { |name| Names.word(Address.decode(name)) }).last(names.size)
          query = names.zip(columns).map { |name, column| "#{name}={{#{column}}}" }.join("&")
          rows = rows(route, columns)
          spare = rows.empty? ? rows : records.zip(rows.cycle).map { |record, row| row.to_h.merge(record) }
          problem = "its values are not text in UTF-8." if rows.empty?
          pattern = [route.pattern, query].reject(&:empty?).join("?")
          Page.new(name[0, 120].to_s, weight, pattern, rows, spare: spare, problem: problem)
        end

        private

        #: (Route, Array[String]) -> Array[Page::row]
        def rows(route, columns)
          room = BYTES
          all = sample.filter_map do |_, target|
            path, _, query = target.partition("?")
            route.read(path)&.merge(columns.zip(Address.fields(query)).to_h { |column, field| [column, field&.last.to_s] })
          end
          all.select! { |row| row.values.all?(&:valid_encoding?) }
          all.take_while { |row| room.positive?.tap { room -= Yaml.flow(row).bytesize } }
        end
      end
    end
  end
end
