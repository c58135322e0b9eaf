# frozen_string_literal: true

module Paceline
  module Tune
    # One setting that a search may try, as the knobs that make it. Its name is
    # like `jit=yjit`, and a candidate has at most one change of each dimension.
    class Change
      attr_reader :name #: String
      attr_reader :knobs #: Hash[String, String]

      # The lowest is tried first.
      attr_reader :rank #: Integer

      #: (String, Integer, ?Hash[String, String]) -> void
      def initialize(name, rank, knobs = {name.partition("=").first => name.partition("=").last})
        @name = name
        @rank = rank
        @knobs = knobs
      end

      #: () -> String
      def dimension = name.partition("=").first

      # Whether it shows only under concurrent load.
      #
      #: () -> bool
      def concurrent? = %w[workers threads preload warmup].include?(dimension) || knobs.key?("env.MALLOC_ARENA_MAX")
    end
  end
end
