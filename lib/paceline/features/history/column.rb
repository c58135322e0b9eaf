# frozen_string_literal: true

module Paceline
  module History
    # Gathers one track's values from the entries, which come in the order of their commits.
    class Column
      # @rbs @metric: String
      # @rbs @endpoint: String?
      # @rbs @offsets: Hash[String, Float]
      # @rbs @places: Array[Integer]
      # @rbs @log_ratios: Array[Float]
      # @rbs @errors: Array[Float]
      # @rbs @times: Integer
      # @rbs @rounds: Array[Integer]
      # @rbs @reference_value: Float?

      #: (String, String?, Links) -> void
      def initialize(metric, endpoint, links)
        @metric = metric
        @endpoint = endpoint
        @offsets = links.offsets(metric, endpoint)
        @places = []
        @log_ratios = []
        @errors = []
        @rounds = []
        @times = 0
      end

      # One of an entry's measurements.
      #
      #: (Integer, String, Hash[String, untyped]) -> void
      def add(place, reference, row)
        offset = @offsets[reference] or return
        @rounds << row["rounds"]
        @reference_value = row["reference_value"] / Math.exp(offset)
        log_ratio = row["log_ratio"] + offset
        error = row["spread"] / Math.sqrt(row["rounds"])
        return pool(log_ratio, error) if @places.last == place

        @places << place
        @log_ratios << log_ratio
        @errors << error
        @times = 1
      end

      # A reference needs no measurement of its own: the links say where it stands.
      #
      #: (Hash[String, Integer]) -> void
      def add_references(places)
        @offsets.each do |id, offset|
          place = places[id] or next
          index = @places.bsearch_index { |other| other >= place } || @places.size
          next if @places[index] == place

          @places.insert(index, place)
          @log_ratios.insert(index, offset)
          @errors.insert(index, 0.0)
        end
      end

      #: () -> Hash[String, untyped]
      def to_h
        {"metric" => @metric, "endpoint" => @endpoint, "reference_value" => @reference_value, "places" => @places,
         "rounds" => @rounds.sum / [@rounds.size, 1].max, "log_ratios" => @log_ratios, "errors" => @errors}
      end

      private

      # A commit that several jobs measured has the mean of all.
      #
      #: (Float, Float) -> void
      def pool(log_ratio, error)
        @log_ratios[-1] = (@log_ratios.fetch(-1) * @times + log_ratio) / (@times + 1)
        @errors[-1] = Math.hypot(@errors.fetch(-1) * @times, error) / (@times += 1)
      end
    end
  end
end
