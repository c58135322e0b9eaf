# frozen_string_literal: true

module Paceline
  module Diff
    # What is proven to differ on one endpoint, in the form that Run::Counts::Change reads.
    class EndpointChanges
      # @rbs @evidence: Evidence
      # @rbs @secrets: Secrets

      #: (Evidence, Secrets) -> void
      def initialize(evidence, secrets)
        @evidence = evidence
        @secrets = secrets
      end

      # Empty if nothing differs. The counts of an error page mean nothing, so they are left out.
      #
      #: () -> Run::Record::json
      def to_h
        pair = @evidence.proof { |one| one.status_differs? ? 1 : 0 }&.last
        return {"status" => status(pair)} if pair&.failed?

        found = {"amounts" => amounts, "queries" => queries} #: Run::Record::json
        found.merge!(pair ? {"status" => status(pair)} : {"response" => response})
        found.reject { |_, value| value.empty? }
      end

      private

      #: (Pair) -> Run::Record::json
      def status(pair)
        {
          "before" => pair.before.statuses.last, "after" => pair.after.statuses.last,
          "reason" => pair.after.failure || pair.before.failure
        }
      end

      #: () -> Hash[String, Run::Record::json]
      def amounts
        found = total_of_proven_queries
        Run::Counts::AMOUNTS.each do |name|
          pair = typical_pair { |one| one.change(name) }
          next unless pair

          found[name] = {"before" => pair.before.amounts[name], "after" => pair.after.amounts[name]}
        end
        found
      end

      # Other statements may vary so much that no change in the total is proven. It then changes
      # by those statements that are.
      #
      #: () -> Hash[String, Run::Record::json]
      def total_of_proven_queries
        total = {} #: Hash[String, Run::Record::json]
        change = queries.sum { |row| row["after"] - row["before"] }
        return total if change.zero?

        before = @evidence.counted.map { |pair| pair.before.amounts["queries"].to_i }.max.to_i
        total.merge("queries" => {"before" => before, "after" => [before + change, 0].max})
      end

      # The largest change comes first.
      #
      #: () -> Array[Run::Record::json]
      def queries
        found = @evidence.counted.flat_map(&:statements).uniq.filter_map do |sql|
          pair = typical_pair { |one| one.runs_change(sql) }
          query(sql, pair) if pair
        end
        found.sort_by.with_index { |row, index| [-(row["after"] - row["before"]).abs, index] }
      end

      #: (String, Pair) -> Run::Record::json
      def query(sql, pair)
        place = pair.place(sql)
        {
          "sql" => @secrets.scrub(sql), "file" => place&.file, "line" => place&.line,
          "before" => pair.before.runs(sql), "after" => pair.after.runs(sql)
        }
      end

      # If a difference is proven, the pair in which it has its median size.
      #
      #: () { (Pair) -> Integer } -> Pair?
      def typical_pair(&difference)
        pairs = @evidence.proof { |pair| pair.failed? ? 0 : yield(pair) }
        return unless pairs

        pairs.sort_by(&difference).fetch(pairs.size / 2)
      end

      # A few lines that show how the response changed.
      #
      #: () -> Array[String]
      def response
        @evidence.repeats.each do |pairs|
          places = changed_places(pairs)
          next if places.empty?

          pair = pairs.fetch(-1)
          return Experiment::PageDiff.new(pair.before.page, pair.after.page, @secrets).lines(places)
        end
        []
      end

      # The places of a page that differ in the same way each time.
      #
      #: (Array[Pair]) -> Array[String]
      def changed_places(pairs)
        return [] if pairs.any? { |pair| pair.failed? || pair.before.page.like?(pair.after.page) }

        places = pairs.map { |pair| pair.before.page.differences(pair.after.page) }.reduce(:&)
        places.to_a.select { |place| pairs.map { |pair| edit(pair, place) }.uniq.one? }
      end

      # The words that a place has gained and lost. If only their order differs, all its words.
      #
      #: (Pair, String) -> (Hash[String, Integer] | Array[Array[String]])
      def edit(pair, place)
        before = pair.before.page.at(place)
        after = pair.after.page.at(place)
        gained = after.tally
        before.each { |word| gained[word] = gained.fetch(word, 0) - 1 }
        gained.reject! { |_, count| count.zero? }
        gained.empty? ? [before, after] : gained
      end
    end
  end
end
