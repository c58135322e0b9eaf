# frozen_string_literal: true

module Paceline
  module Growth
    # What a comparison of data sizes adds to its result.
    class Section < Report::Section
      GROWING = {
        worse: "grows faster than the data", linear: "grows linearly with the data",
        grows: "grows with the data"
      }.freeze #: Hash[Symbol?, String]

      MOST_SENTENCES = 3
      LONGEST_SQL = 110
      MANY_COLUMNS = /\ASELECT (?:(?!\bFROM\b).){40,}? FROM /

      # @rbs @endpoints: Array[Endpoint]?

      #: () -> Array[String]
      def sentences
        shaped = endpoints.select(&:shape)
        growing = shaped.select { |endpoint| GROWING.key?(endpoint.shape) }
        told = growing.first(MOST_SENTENCES)
        told.map { |endpoint| sentence(endpoint) } + [tally(shaped - told, told.any?)].compact
      end

      # With two sizes, this names the query that has gained most time.
      #
      #: () -> Array[String]
      def highlights
        all = endpoints.flat_map do |endpoint|
          endpoint.queries.map { |one| [endpoint, one] } #: Array[[Endpoint, Endpoint::Grown]]
        end
        endpoint, grown = all.max_by { |_, one| one.query.ms - one.ms_before }
        (endpoint && grown) ? ["In #{endpoint.name}, #{culprit(grown)}"] : []
      end

      #: () -> Array[Table]
      def tables
        shaped = endpoints.select(&:shape).group_by(&:series)
        [*shaped.map { |series, own| shapes_table(series, own) }, queries_table].reject(&:empty?)
      end

      #: () -> Run::Record::json
      def to_h = {"growth" => endpoints.map(&:to_h)}

      private

      # The one that has gained most time comes first.
      #
      #: () -> Array[Endpoint]
      def endpoints
        @endpoints ||= begin
          seen = result.totals.fetch(0).tally.by_endpoint.keys.sort
          pairs = Series.among(result.run.plan.variants).product(seen)
          judge = judge(pairs.size * Shape::QUESTIONS)
          all = pairs.map { |series, index| Endpoint.new(result, series, index, judge) }
          all.sort_by.with_index { |endpoint, place| [-endpoint.added_ms, place] }
        end
      end

      # The confidence holds for all endpoints together.
      #
      #: (Integer) -> Stats::Judge
      def judge(questions)
        family = [questions, 1].max
        Stats::Judge.new(confidence: result.run.settings.confidence, margin: 0.0, family: family,
          variance: Stats::Sequence::VARIANCE * family)
      end

      #: (Endpoint) -> String
      def sentence(endpoint)
        series = endpoint.series
        first, last = endpoint.times.values_at(0, -1).map { |time| Figures.number(time) }
        grown = endpoint.queries.first
        "#{endpoint.name} #{GROWING.fetch(endpoint.shape)}: #{first} ms at " \
          "#{series.smallest.name}, #{last} ms at #{series.largest.name}" \
          "#{grown ? "; #{culprit(grown)}" : "."}"
      end

      #: (Array[Endpoint], bool) -> String?
      def tally(rest, others)
        counts = rest.map(&:shape).tally.map { |shape, count| "#{count} #{word(shape)}" }
        "How #{"other " if others}endpoints grow with the data: #{counts.join(", ")}." if rest.any?
      end

      #: (Symbol?) -> String
      def word(shape) = (shape == :grows) ? "linear or worse" : shape.to_s

      #: (Endpoint::Grown) -> String
      def culprit(grown)
        query = grown.query
        times = [grown.ms_before, query.ms].map { |ms| Figures.number(ms) }.join(" to ")
        runs = [grown.count_before, query.count].map(&:round)
        often = ", and from #{runs.join(" to ")} runs" if runs.uniq.size > 1
        "a query#{" at #{query.place}" if query.place} goes from #{times} ms#{often}: #{sql(query)}"
      end

      #: (Query) -> String
      def sql(query)
        text = query.sql.delete('"`').sub(MANY_COLUMNS, "SELECT ... FROM ")
        (text.size > LONGEST_SQL) ? "#{text[0, LONGEST_SQL - 3]}..." : text
      end

      #: (Series, Array[Endpoint]) -> Table
      def shapes_table(series, own)
        rows = own.map do |endpoint|
          times = endpoint.times.map { |time| Cell::Number.new(time) }
          [endpoint.name, *times, word(endpoint.shape)] #: Table::row
        end
        heading = ["endpoint", *series.sizes.map { |size| "#{size.name} (ms)" }, "growth"]
        Table.new(heading, rows, title: "How each endpoint grows with the data")
      end

      #: () -> Table
      def queries_table
        rows = endpoints.flat_map do |endpoint|
          endpoint.queries.map do |grown|
            query = grown.query
            time = Cell::Move.new(grown.ms_before, query.ms, "ms")
            runs = Cell::Move.new(grown.count_before, query.count, "")
            [endpoint.name, endpoint.series.largest.name, time, runs, query.place.to_s, sql(query)]
          end
        end #: Array[Table::row]
        Table.new(%w[endpoint variant time runs place query], rows, title: "Queries that grow")
      end
    end
  end
end
