# frozen_string_literal: true

module Paceline
  module Profile
    # Some of a model's samples as a call tree, in which a method's calls from
    # different lines are one node. A parent comes before its children.
    class Tree
      attr_reader :frames #: Array[Frame]

      # These have one entry for each node. `own` and `counts` leave out the node's children.
      attr_reader :parents #: Array[Integer]
      attr_reader :funcs #: Array[Integer]
      attr_reader :own #: Array[Float]
      attr_reader :totals #: Array[Float]
      attr_reader :counts #: Array[Integer]

      # @rbs @model: Model
      # @rbs @placed: Hash[Integer, Integer]
      # @rbs @known: Hash[Integer, Integer]

      # Adds to each node's value those of all nodes below it.
      #
      #: (Array[Integer], Array[Float]) -> Array[Float]
      def self.accumulate(parents, values)
        sums = values.dup
        (parents.size - 1).downto(0) do |node|
          parent = parents.fetch(node)
          sums[parent] += sums.fetch(node) unless parent == Model::ROOT
        end
        sums
      end

      #: (Model, ?Array[Sample]) -> void
      def initialize(model, samples = model.samples)
        @model = model
        @frames = model.frames
        @parents = []
        @funcs = []
        @own = []
        @counts = []
        @placed = {Model::ROOT => Model::ROOT}
        @known = {}
        samples.each { |sample| add(sample) }
        @totals = Tree.accumulate(parents, own)
      end

      # Finds or adds the tree's node for a node of the model.
      #
      #: (Integer) -> Integer
      def place(wanted)
        path = [wanted]
        path << @model.parents.fetch(path.fetch(-1)) until @placed.key?(path.fetch(-1))
        path.reverse.drop(1).each do |node|
          @placed[node] = child(@placed.fetch(@model.parents.fetch(node)), @model.funcs.fetch(node))
        end
        @placed.fetch(wanted)
      end

      # Walks depth first. Yields each node twice: with true on the way in, and false on the way
      # out. There is no recursion, as stacks can be very deep. `~node` marks the way out.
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

      #: (Sample) -> void
      def add(sample)
        node = place(sample.node)
        own[node] += sample.weight
        counts[node] += sample.times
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
