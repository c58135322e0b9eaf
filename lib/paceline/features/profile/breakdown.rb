# frozen_string_literal: true

module Paceline
  module Profile
    # One variant's milliseconds in one round, by part, method and query.
    class Breakdown
      # The kind is :whole, :part, :method, :query for a query's time, or :count for its runs.
      Key = Struct.new(
        :kind, #: Symbol
        :name, #: String?
        :file #: String?
      )

      WHOLE = Key.new(:whole, nil, nil).freeze #: Key

      # The part of a request's time that is outside the app's call.
      REST = "queueing"

      attr_reader :amounts #: Hash[Key, Float]

      # Where each method and query is in the source.
      attr_reader :places #: Hash[Key, Frame]

      attr_reader :requests #: Integer

      #: (String) -> Key
      def self.part(name) = Key.new(:part, name, nil)

      #: (Capture) -> void
      def initialize(capture)
        @amounts = Hash.new(0.0)
        @places = {}
        @requests = capture.requests.values.sum
        add_samples(capture)
        capture.queries.each { |query| add_query(query) }
        amounts[Breakdown.part(REST)] = capture.ms - amounts[WHOLE]
        amounts[WHOLE] = capture.ms
      end

      #: (Key) -> Float
      def [](key) = amounts[key]

      private

      #: (Capture) -> void
      def add_samples(capture)
        attribution = Attribution.new(capture.model)
        capture.timed_samples.each do |sample|
          amounts[WHOLE] += sample.weight
          amounts[Breakdown.part(attribution.part(sample))] += sample.weight
          attribution.owners(sample.node).each do |frame|
            key = Key.new(:method, frame.name, frame.file)
            places[key] = frame
            amounts[key] += sample.weight
          end
        end
      end

      #: (Capture::Query) -> void
      def add_query(query)
        key = Key.new(:query, query.sql, nil)
        places[key] = query.frame
        amounts[key] += query.ms
        amounts[Key.new(:count, query.sql, nil)] += query.count
      end
    end
  end
end
