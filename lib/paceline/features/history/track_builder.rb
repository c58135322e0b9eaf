# frozen_string_literal: true

module Paceline
  module History
    # Gathers one track's values from the entries, which come in the order of their commits.
    class TrackBuilder
      attr_reader :endpoint #: String?

      # For each value, the place of its commit in the branch.
      attr_reader :places #: Array[Integer]

      # @rbs @metric: String
      # @rbs @offsets: Hash[String, Float]
      # @rbs @log_ratios: Array[Float]
      # @rbs @errors: Array[Float]
      # @rbs @repeats: Integer
      # @rbs @rounds: Array[Integer]
      # @rbs @reference_value: Float?

      #: (String, String?, ReferenceLinks) -> void
      def initialize(metric, endpoint, links)
        @metric = metric
        @endpoint = endpoint
        @offsets = links.offsets(metric, endpoint)
        @places = []
        @log_ratios = []
        @errors = []
        @rounds = []
        @repeats = 0
      end

      # Adds one measurement of the commit at `place`, which was made against `reference`.
      #
      #: (Integer, String, Entry::Measurement) -> void
      def add(place, reference, measurement)
        offset = @offsets[reference]
        return unless offset

        @rounds << measurement.rounds
        @reference_value = measurement.reference_value / Math.exp(offset)
        log_ratio = measurement.log_ratio + offset
        error = measurement.spread / Math.sqrt(measurement.rounds)
        return pool(log_ratio, error) if @places.last == place

        @places << place
        @log_ratios << log_ratio
        @errors << error
        @repeats = 1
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

      # What StoredTimeline::Track reads.
      #
      #: () -> Run::Record::json
      def to_h
        {
          "metric" => @metric, "endpoint" => @endpoint, "reference_value" => @reference_value,
          "places" => @places, "rounds" => @rounds.sum / [@rounds.size, 1].max,
          "log_ratios" => @log_ratios, "errors" => @errors
        }
      end

      private

      # A commit that several jobs measured has the mean of all.
      #
      #: (Float, Float) -> void
      def pool(log_ratio, error)
        @log_ratios[-1] = (@log_ratios.fetch(-1) * @repeats + log_ratio) / (@repeats + 1)
        @errors[-1] = Math.hypot(@errors.fetch(-1) * @repeats, error) / (@repeats + 1)
        @repeats += 1
      end
    end
  end
end
