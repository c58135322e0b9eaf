# frozen_string_literal: true

module Paceline
  module Diff
    # Says what a save changed, by setting a watch's answer against the one before.
    class LastSave
      # @rbs @earlier: Hash[String, Run::Counts::Endpoint]?

      # Nil for the first answer, and for a run that counted nothing.
      #
      #: (Run::Folder) -> String?
      def sentence(run)
        variant = run.head.counts&.variants&.first
        return unless variant

        text = Text.new(run)
        earlier = @earlier
        now = variant.endpoints.to_h { |endpoint| [text.name(endpoint), endpoint] }
        @earlier = now
        describe(now.reject { |name, one| alike?(earlier[name], one) }) if earlier
      end

      private

      #: (Hash[String, Run::Counts::Endpoint]) -> String
      def describe(moved)
        return "This save changed no count and no response." if moved.empty?

        names = moved.map do |name, one|
          (one.changed? || one.failure) ? name : "#{name} (like the base again)"
        end
        "This save changed: #{Figures.list(names)}."
      end

      #: (Run::Counts::Endpoint?, Run::Counts::Endpoint) -> bool
      def alike?(earlier, now)
        return !now.changed? unless earlier

        findings(earlier) == findings(now) && Run::Counts::AMOUNTS.all? do |name|
          step = now.amounts[name]&.difference.to_i - earlier.amounts[name]&.difference.to_i
          Pair.noise?(name, step, now.baseline.fetch(name))
        end
      end

      # The lines of queries are left out, as an edit moves them.
      #
      #: (Run::Counts::Endpoint) -> Array[top]
      def findings(endpoint)
        queries = endpoint.queries.to_h { |query| [query.sql, query.difference] }
        [queries, endpoint.status&.to_h&.except("reason"), endpoint.response, endpoint.failure.nil?]
      end
    end
  end
end
