# frozen_string_literal: true

module Paceline
  module Diff
    # What one side counted for one endpoint in one step. That is one request, or a chain of
    # redirects.
    class Request
      # A statement without its values, and the line of the app that ran it.
      Query = Struct.new(
        :sql, #: String
        :file, #: String?
        :line #: Integer?
      )

      # By the names in Run::Counts::AMOUNTS.
      attr_reader :amounts #: Hash[String, Integer]

      attr_reader :queries #: Hash[Query, Integer]

      # Empty if this side was not redirected here.
      attr_reader :statuses #: Array[Integer]

      # Why it failed, if it did.
      attr_reader :failure #: String?

      # @rbs @body: String
      # @rbs @page: Experiment::Page?
      # @rbs @swaps: Experiment::Swaps?

      #: () -> void
      def initialize
        @amounts = Hash.new(0)
        @queries = Hash.new(0)
        @statuses = []
        @body = ""
      end

      #: (Load::Sample, String) -> void
      def add_response(sample, body)
        statuses << sample.status
        amounts["bytes"] += sample.bytes
        @failure = [sample.reason, sample.server_note].compact.join(". ") unless sample.ok?
        @body = body
      end

      # Adds one worker's answer from the probe.
      #
      #: (Sandbox::Channel::message) -> void
      def add_counts(answer)
        answer.fetch("totals").each { |name, count| amounts[name] += count }
        answer.fetch("queries").each do |(sql, file, line), count|
          queries[Query.new(sql, file, line)] += count
        end
      end

      # How often a statement ran, from any line.
      #
      #: (String) -> Integer
      def runs(sql) = queries.sum { |query, count| (query.sql == sql) ? count : 0 }

      #: () -> Experiment::Page
      def page = (@page ||= Experiment::Page.new([], @body))

      # Nil if the pages are alike. It is kept here, as a request outlives its pairs.
      #
      #: (Request) -> Experiment::Swaps?
      def swaps(baseline)
        return if baseline.page.like?(page)

        @swaps ||= baseline.page.swaps(page)
      end
    end
  end
end
