# frozen_string_literal: true

module Paceline
  module Profile
    # A profile, in the same form for every profiler. Its stacks form a tree: a node is a frame
    # and its running line, under a parent that is an earlier node or ROOT.
    class Model
      ROOT = -1

      attr_reader :frames #: Array[Frame]

      # These have one entry for each node. A func is an index into `frames`.
      attr_reader :parents #: Array[Integer]
      attr_reader :funcs #: Array[Integer]
      attr_reader :lines #: Array[Integer]

      # @rbs @samples: Hash[[Integer, Integer?, String, String], Sample]
      # @rbs @known_frames: Hash[Array[String?], Integer]
      # @rbs @known_nodes: Hash[Integer, Integer]

      #: (Run::Record::json) -> Model
      def self.from(stored)
        model = new
        stored.fetch("frames").each do |name, file, line, origin|
          model.frame(Frame.new(name, file, line, origin))
        end
        nodes = stored.fetch_values("parents", "funcs", "lines").transpose
        nodes.each { |parent, func, line| model.node(parent, func, line) }
        stored.fetch("samples").each do |node, endpoint, thread, state, weight, times|
          model.add(Sample.new(node, endpoint, thread, state, weight, times))
        end
        model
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

      # One for each combination of node, endpoint, thread and state.
      #
      #: () -> Array[Sample]
      def samples = @samples.values

      # Finds or adds a frame, and returns its index. A method's blocks count as part of the
      # method, so it keeps the lowest of their lines.
      #
      #: (Frame) -> Integer
      def frame(frame)
        index = (@known_frames[frame.key] ||= frames.push(frame.dup).size - 1)
        known = frames.fetch(index)
        known.line = [known.line, frame.line].compact.min
        index
      end

      # Finds or adds a node. The key is a single number, which is quicker than an array.
      #
      #: (Integer, Integer, Integer) -> Integer
      def node(parent, func, line)
        @known_nodes[(parent + 1) << 38 | func << 18 | line & 0x3ffff] ||= begin
          parents << parent
          funcs << func
          lines.push(line).size - 1
        end
      end

      # The keywords replace the sample's own node and thread.
      #
      #: (Sample, ?node: Integer, ?thread: String) -> void
      def add(sample, node: sample.node, thread: sample.thread)
        key = [node, sample.endpoint, thread, sample.state] #: [Integer, Integer?, String, String]
        sum = (@samples[key] ||= Sample.new(node, sample.endpoint, thread, sample.state, 0.0, 0))
        sum.weight += sample.weight
        sum.times += sample.times
      end

      # Adds some or all of another model's samples. With `thread`, they all get that thread name.
      #
      #: (Model, ?Array[Sample], ?thread: String?) -> void
      def merge!(other, wanted = other.samples, thread: nil)
        own_funcs = other.frames.map { |theirs| frame(theirs) }
        nodes = [] #: Array[Integer]
        other.parents.each_with_index do |parent, index|
          above = (parent == ROOT) ? ROOT : nodes.fetch(parent)
          nodes << node(above, own_funcs.fetch(other.funcs.fetch(index)), other.lines.fetch(index))
        end
        wanted.each do |sample|
          add(sample, node: nodes.fetch(sample.node), thread: thread || sample.thread)
        end
      end

      #: (Array[Integer]) -> void
      def keep_endpoints(wanted) = @samples.select! { |_, sample| wanted.any?(sample.endpoint) }

      #: () -> Float
      def total = samples.sum(0.0, &:weight)

      # Groups the samples by the block's value. Returns each group's weight, the heaviest first.
      #
      #: [T] () { (Sample) -> T } -> Hash[T, Float]
      def weights
        sums = Hash.new(0.0) #: Hash[T, Float]
        samples.each { |sample| sums[yield(sample)] += sample.weight }
        sums.sort_by { |_, weight| -weight }.to_h
      end

      #: () -> Run::Record::json
      def to_h
        rows = @samples.map { |key, sample| [*key, sample.weight.round(6), sample.times] }
        {"frames" => frames.map(&:to_a), "parents" => parents, "funcs" => funcs, "lines" => lines,
         "samples" => rows}
      end
    end
  end
end
