# frozen_string_literal: true

module Paceline
  module Profile
    # A profile, whichever profiler took it. Stacks share their beginnings: a node is
    # a frame and its running line under a parent, which is an earlier node or ROOT.
    class Model
      ROOT = -1

      # @rbs!
      #   type key = [Integer, Integer?, String, String]
      #   type samples = Hash[key, [Float, Integer]]

      attr_reader :frames #: Array[Frame]

      # For each node.
      attr_reader :parents #: Array[Integer]
      attr_reader :funcs #: Array[Integer]
      attr_reader :lines #: Array[Integer]

      # By node, endpoint, thread and state: the milliseconds or objects, and the samples or calls.
      attr_reader :samples #: samples

      # @rbs @known_frames: Hash[Array[String?], Integer]
      # @rbs @known_nodes: Hash[Integer, Integer]

      #: (Hash[String, untyped]) -> Model
      def self.from(stored)
        new.tap do |model|
          stored.fetch("frames").each { |name, file, line, origin| model.frame(Frame.new(name, file, line, origin)) }
          stored.fetch_values("parents", "funcs", "lines").transpose.each { |parent, func, line| model.node(parent, func, line) }
          stored.fetch("samples").each do |node, endpoint, thread, state, weight, count|
            model.add([node, endpoint, thread, state], weight, count)
          end
        end
      end

      #: () -> void
      def initialize
        @frames = []
        @parents = []
        @funcs = []
        @lines = []
        @samples = {}
        @known_frames = {}
        @known_nodes = {}
      end

      # A method's blocks are part of it, so its line is the first of theirs.
      #
      #: (Frame) -> Integer
      def frame(frame)
        index = @known_frames[frame.key] || (@known_frames[frame.key] = frames.push(frame.dup).size - 1)
        frames.fetch(index).then { |known| known.line = [known.line, frame.line].compact.min }
        index
      end

      #: (Integer, Integer, Integer) -> Integer
      def node(parent, func, line)
        @known_nodes[(parent + 1) << 38 | func << 18 | line & 0x3ffff] ||= begin
          parents << parent
          funcs << func
          lines.push(line).size - 1
        end
      end

      #: (key, Float, Integer) -> void
      def add(key, weight, count)
        sum = samples[key]
        samples[key] = sum ? [sum[0] + weight, sum[1] + count] : [weight, count]
      end

      # Takes in some or all of another's samples. With a `thread`, they all go under that name.
      #
      #: (Model, ?samples, ?thread: String?) -> self
      def merge!(other, wanted = other.samples, thread: nil)
        own_funcs = other.frames.map { |theirs| frame(theirs) }
        nodes = [] #: Array[Integer]
        other.parents.each_with_index do |parent, index|
          above = (parent == ROOT) ? ROOT : nodes.fetch(parent)
          nodes << node(above, own_funcs.fetch(other.funcs.fetch(index)), other.lines.fetch(index))
        end
        wanted.each { |key, sum| add([nodes.fetch(key[0]), key[1], thread || key[2], key[3]], sum[0], sum[1]) }
        self
      end

      #: () -> Float
      def total = samples.each_value.sum(0.0) { |sum| sum[0] }

      # The weights by what the block makes of each sample's key, the heaviest first.
      #
      #: [T] () { (key) -> T } -> Hash[T, Float]
      def weights
        sums = Hash.new(0.0) #: Hash[T, Float]
        samples.each { |key, sum| sums[yield(key)] += sum[0] }
        sums.sort_by { |_, weight| -weight }.to_h
      end

      #: () -> Hash[String, untyped]
      def to_h
        {"frames" => frames.map(&:to_a), "parents" => parents, "funcs" => funcs, "lines" => lines,
         "samples" => samples.map { |key, sum| [*key, sum[0].round(6), sum[1]] }}
      end
    end
  end
end
