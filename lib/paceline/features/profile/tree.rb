# frozen_string_literal: true

module Paceline
  module Profile
    # Some of a model's samples as a call tree, in which a method's calls from
    # different lines are one node. A parent comes before its children.
    class Tree
      attr_reader :frames #: Array[Frame]

      # For each node: its parent and frame, its own weight and that with all below it, and its own samples or calls.
      attr_reader :parents #: Array[Integer]
      attr_reader :funcs #: Array[Integer]
      attr_reader :own #: Array[Float]
      attr_reader :totals #: Array[Float]
      attr_reader :counts #: Array[Integer]

      # @rbs @model: Model
      # @rbs @placed: Hash[Integer, Integer]
      # @rbs @known: Hash[Integer, Integer]

      # Each node's value with those of all below it.
      #
      #: (Array[Integer], Array[untyped]) -> Array[untyped]
      def self.accumulate(parents, values)
        values.dup.tap do |sums|
          (parents.size - 1).downto(0) { |node| sums[parents.fetch(node)] += sums[node] unless parents[node] == Model::ROOT }
        end
      end

      #: (Model, ?Model::samples) -> void
      def initialize(model, samples = model.samples)
        @model = model
        @frames = model.frames
        @parents = []
        @funcs = []
        @own = []
        @counts = []
        @placed = {Model::ROOT => Model::ROOT}
        @known = {}
        samples.each { |key, sum| add(place(key[0]), sum[0], sum[1]) }
        @totals = Tree.accumulate(parents, own)
      end

      # The node that stands for one of the model's.
      #
      #: (Integer) -> Integer
      def place(wanted)
        path = [wanted]
        path << @model.parents.fetch(path.fetch(-1)) until @placed.key?(path.fetch(-1))
        path.reverse.reduce { |above, node| node.tap { @placed[node] = child(@placed.fetch(above), @model.funcs.fetch(node)) } }
        @placed.fetch(wanted)
      end

      # Depth first. The block gets each node twice: on the way in, with true, and on the way out.
      #
      #: () { (Integer, bool) -> void } -> void
      def walk
        children = parents.each_index.group_by { |node| parents.fetch(node) }
        left = children[Model::ROOT].to_a.reverse
        while (node = left.pop)
          yield(node.negative? ? ~node : node, !node.negative?)
          left.push(~node).concat(children[node].to_a.reverse) unless node.negative?
        end
      end

      private

      #: (Integer, Float, Integer) -> void
      def add(node, weight, count)
        own[node] = own.fetch(node) + weight
        counts[node] = counts.fetch(node) + count
      end

      #: (Integer, Integer) -> Integer
      def child(parent, func)
        @known[(parent + 1) << 24 | func] ||= begin
          own << 0.0
          counts << 0
          funcs << func
          parents.push(parent).size - 1
        end
      end
    end
  end
end
