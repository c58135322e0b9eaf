# frozen_string_literal: true

module Paceline
  module Profile
    # One variant's milliseconds in one round, by part, method and query.
    class Ledger
      # @rbs!
      #   type key = Array[String?]

      WHOLE = ["whole"].freeze #: key

      # What is left of a request's time outside the app's call.
      REST = "queueing"

      # A key is a kind and what names one of that kind. A query has one for its time and one for its count.
      attr_reader :amounts #: Hash[key, Float]

      # The name, file, line and origin of each method and query.
      attr_reader :places #: Hash[key, Frame]

      attr_reader :requests #: Integer

      #: (Capture) -> void
      def initialize(capture)
        @amounts = Hash.new(0.0)
        @places = {}
        @requests = capture.requests.values.sum
        add_samples(capture.model)
        capture.queries.each { |row| add_query(row) }
        amounts[["part", REST]] = capture.ms - amounts[WHOLE]
        amounts[WHOLE] = capture.ms
      end

      #: (key) -> Float
      def [](key) = amounts[key]

      # The samples that are part of a request's time, or of a command's.
      #
      #: (Model) -> Model::samples
      def self.counted(model)
        served = model.samples.select { |key, _| key[1] }
        served.any? ? served : model.samples.select { |key, _| key[2] == "main" || key[3] != "stalled" }
      end

      private

      #: (Model) -> void
      def add_samples(model)
        charges = Charges.new(model)
        Ledger.counted(model).each do |key, sum|
          owners = charges.owners(key[0]).map { |frame| ["method", *frame.key].tap { |owner| places[owner] = frame } }
          [WHOLE, ["part", charges.part(key[0], key[3])], *owners].each { |own| amounts[own] += sum[0] }
        end
      end

      #: (Hash[String, untyped]) -> void
      def add_query(row)
        sql = row.fetch("sql")
        amounts[["query", sql]] += Float(row.fetch("ms"))
        amounts[["count", sql]] += Float(row.fetch("count"))
        places[["query", sql]] = Frame.new(sql, row["file"], row["line"])
      end
    end
  end
end
