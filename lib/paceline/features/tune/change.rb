# frozen_string_literal: true

module Paceline
  module Tune
    # One setting that a search may try, as the knobs that make it. Its name is
    # like `jit=yjit`, and a candidate has at most one change of each dimension.
    class Change
      SERVER_KNOBS = %w[workers threads preload warmup].freeze #: Array[String]

      attr_reader :name #: String
      attr_reader :knobs #: Hash[String, String]

      # The lowest is tried first.
      attr_reader :rank #: Integer

      # Without `knobs`, the name is the one knob and its value.
      #
      #: (String, Integer, ?Hash[String, String]?) -> void
      def initialize(name, rank, knobs = nil)
        @name = name
        @rank = rank
        @knobs = knobs || {dimension => name.partition("=").last}
      end

      #: () -> String
      def dimension = name.partition("=").first

      # Whether it shows only under concurrent load.
      #
      #: () -> bool
      def concurrent? = SERVER_KNOBS.include?(dimension) || knobs.key?("env.MALLOC_ARENA_MAX")
    end
  end
end
