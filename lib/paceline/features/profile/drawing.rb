# frozen_string_literal: true

module Paceline
  module Profile
    # A model as the data of the report's flame graph and call tree.
    class Drawing
      # Beyond this many nodes the lightest are folded into their callers.
      NODES = 150_000

      attr_reader :tree #: Tree

      # @rbs @model: Model
      # @rbs @kept: Array[Integer]
      # @rbs @numbers: Array[Integer]

      #: (Model, ?Tree, ?limit: Integer) -> void
      def initialize(model, tree = Tree.new(model), limit: NODES)
        @model = model
        @tree = tree
        @kept = []
        @numbers = []
        least = tree.totals.max(limit + 1)[limit] || -1.0
        tree.parents.each_with_index do |parent, node|
          shown = parent == Model::ROOT || tree.totals.fetch(node) > least
          @numbers << (shown ? @kept.push(node).size - 1 : @numbers.fetch(parent))
        end
      end

      # How many nodes are folded.
      #
      #: () -> Integer
      def folded = tree.parents.size - @kept.size

      # The drawn node in which one of the tree's lies.
      #
      #: (Integer) -> Integer
      def number(node) = @numbers.fetch(node)

      # `samples` has four numbers each: a node, a place in `groups`, a weight and a count.
      # A group is an endpoint and a thread.
      #
      #: (Options) -> Hash[String, untyped]
      def to_h(options)
        funcs = @kept.map { |node| tree.funcs.fetch(node) }
        used = funcs.uniq.each_with_index.to_h
        groups = @model.samples.keys.map { |key| [key[1], key[2]] }.uniq.each_with_index.to_h #: Hash[untyped, Integer]
        {
          "unit" => options.unit, "counted" => options.counted, "app" => Frame::APP,
          "frames" => used.keys.map { |func| tree.frames.fetch(func).then { |frame| [frame.name, frame.place, frame.origin] } },
          "parents" => @kept.map { |node| (tree.parents[node] == Model::ROOT) ? Model::ROOT : number(tree.parents.fetch(node)) },
          "funcs" => funcs.map { |func| used.fetch(func) }, "groups" => groups.keys, "samples" => samples(groups, options.exact?)
        }
      end

      private

      # The calls of a folded method are not its caller's.
      #
      #: (Hash[untyped, Integer], bool) -> Array[Float | Integer]
      def samples(groups, calls)
        sums = Hash.new { |all, key| all[key] = [0.0, 0] } #: Hash[Array[Integer], Array[untyped]]
        @model.samples.each do |key, (weight, count)|
          node = tree.place(key[0])
          sum = sums[[number(node), groups.fetch([key[1], key[2]])]]
          sum[0] += weight
          sum[1] += count unless calls && @kept[number(node)] != node
        end
        sums.flat_map { |key, sum| [*key, sum[0].round(4), sum[1]] }
      end
    end
  end
end
