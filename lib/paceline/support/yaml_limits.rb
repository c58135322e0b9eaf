# frozen_string_literal: true

require "psych"

module Paceline
  # Follows YAML as it is parsed, and stops as soon as it is too deep or too large.
  # An alias counts as its expansion, because a few lines of aliases can make billions of values.
  class YamlLimits < Psych::Handler
    MAX_VALUES = 300_000

    # @rbs @path: String
    # @rbs @line: Integer
    # @rbs @values: Integer

    # For each open list or map: its anchor, the values before it, and the greatest depth in it.
    # @rbs @open: Array[[String?, Integer, Integer]]

    # For each anchor: its values and its height. An alias inside its own anchor is too deep.
    # @rbs @anchors: Hash[String?, [Integer, Integer]]

    #: (String, String) -> void
    def self.check(text, path) = Psych::Parser.new(new(path)).parse(text, path)

    #: (String) -> void
    def initialize(path)
      @path = path
      @line = @values = 0
      @open = []
      @anchors = {}
    end

    #: (Integer, *top) -> void
    def event_location(line, *_rest)
      @line = line
    end

    #: (String, String?, *top) -> void
    def scalar(_value, anchor, *_rest)
      @anchors[anchor] = [1, 0]
      count(1, 0)
    end

    #: (String) -> void
    def alias(anchor)
      values, height = @anchors[anchor] || [1, 0]
      count(values, height)
    end

    #: (String?, *top) -> void
    def start_sequence(anchor, *_rest)
      @anchors[anchor] = [1, Nesting::LIMIT]
      @open << [anchor, @values, 0]
      count(1, 0)
    end

    #: () -> void
    def end_sequence
      anchor, before, deepest = @open.pop || return
      height = deepest - @open.size
      @anchors[anchor] = [@values - before, height]
      count(0, height)
    end

    alias_method :start_mapping, :start_sequence
    alias_method :end_mapping, :end_sequence

    private

    #: (Integer, Integer) -> void
    def count(values, height)
      depth = @open.size + height
      Nesting.refuse(place, Nesting::LIMIT) if depth > Nesting::LIMIT
      if (@values += values) > MAX_VALUES
        raise InputError.new("#{place}: the file stands for more than #{MAX_VALUES} values.",
          code: :too_large, remedy: "Use fewer aliases.")
      end

      inner = @open.last
      inner[2] = depth if inner && depth > inner[2]
    end

    #: () -> String
    def place = "#{@path}:#{@line + 1}"
  end
end
