# frozen_string_literal: true

module Paceline
  module Diff
    # What is proven to differ on one endpoint, in the form that Run::Counts::Change reads.
    class EndpointChanges
      # @rbs @evidence: Evidence
      # @rbs @secrets: Secrets
      # @rbs @written: bool

      # `written` says whether the scenario changes the data.
      #
      #: (Evidence, Secrets, written: bool) -> void
      def initialize(evidence, secrets, written:)
        @evidence = evidence
        @secrets = secrets
        @written = written
      end

      # Empty if nothing differs. The counts of an error page mean nothing, so they are left out.
      #
      #: () -> Run::Record::json
      def to_h
        pair = @evidence.proof { |one| one.status_differs? ? 1 : 0 }&.last
        return {"status" => status(pair)} if pair&.failed?

        proven = queries
        found = {"amounts" => amounts(proven), "queries" => proven} #: Run::Record::json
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

      #: (Array[Run::Record::json]) -> Hash[String, Run::Record::json]
      def amounts(proven)
        found = total_of_queries(proven)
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
      #: (Array[Run::Record::json]) -> Hash[String, Run::Record::json]
      def total_of_queries(proven)
        total = {} #: Hash[String, Run::Record::json]
        change = proven.sum { |row| row["after"] - row["before"] }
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

          before, after = pairs.fetch(-1).pages
          return Experiment::PageDiff.new(before, after, @secrets).lines(places)
        end
        []
      end

      # The places of a page that differ in the same way each time.
      #
      #: (Array[Pair]) -> Array[String]
      def changed_places(pairs)
        return [] if pairs.any? { |pair| pair.failed? || !pair.pages_differ? }

        places = pairs.map { |pair| pair.pages.first.differences(pair.pages.last) }.reduce(:&)
        places.to_a.select do |place|
          pairs.map { |pair| edit(pair, place) }.uniq.one? || edit_in_rows?(pairs, place)
        end
      end

      # Writes add rows between the repeats, so an edit of each row comes back in another size.
      #
      #: (Array[Pair], String) -> bool
      def edit_in_rows?(pairs, place)
        return false unless @written

        pages = pairs.map(&:pages)
        return true if pages.map { |one, other| one.lost_ids(other, place) }.reduce(:&).to_a.any?

        edits = pages.map do |one, other|
          [one.at(place) - other.at(place), other.at(place) - one.at(place)].map { _1.uniq.sort }
        end
        edits.uniq.one? && edits.flatten.any?
      end

      # The words that a place has gained and lost. If only their order differs, all its words.
      #
      #: (Pair, String) -> (Hash[String, Integer] | Array[Array[String]])
      def edit(pair, place)
        before = pair.pages.first.at(place)
        after = pair.pages.last.at(place)
        gained = after.tally
        before.each { |word| gained[word] = gained.fetch(word, 0) - 1 }
        gained.reject! { |_, count| count.zero? }
        gained.empty? ? [before, after] : gained
      end
    end
  end
end
