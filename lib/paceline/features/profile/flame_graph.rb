# frozen_string_literal: true

module Paceline
  module Profile
    # The data for the report's flame graph and call tree.
    class FlameGraph
      # Beyond this many nodes, the lightest are folded into their callers.
      NODES = 150_000

      # @rbs!
      #   type groups = Hash[[Integer?, String], Array[Sample]]

      # @rbs @groups: groups?
      # @rbs @model: Model
      # @rbs @tree: Tree

      # The tree's nodes that are drawn, and for each node of the tree its index among those.
      # @rbs @drawn: Array[Integer]
      # @rbs @indexes: Array[Integer]

      #: (Model, ?Tree, ?limit: Integer) -> void
      def initialize(model, tree = Tree.new(model), limit: NODES)
        @model = model
        @tree = tree
        @drawn = []
        @indexes = []
        least = tree.totals.max(limit + 1)[limit] || -1.0
        tree.parents.each_with_index do |parent, node|
          shown = parent == Model::ROOT || tree.totals.fetch(node) > least
          @indexes << (shown ? @drawn.push(node).size - 1 : @indexes.fetch(parent))
        end
      end

      # How many nodes are folded.
      #
      #: () -> Integer
      def folded = @tree.parents.size - @drawn.size

      # The drawn node that holds a sample.
      #
      #: (Sample) -> Integer
      def node_of(sample) = @indexes.fetch(@tree.place(sample.node))

      # A group is an endpoint and a thread. `samples` has four numbers for each sample:
      # a node, an index into `groups`, a weight and a count.
      #
      #: (Options) -> Run::Record::json
      def to_h(options)
        funcs = @drawn.map { |node| @tree.funcs.fetch(node) }
        used = funcs.uniq.each_with_index.to_h
        frames = used.keys.map { |func| @tree.frames.fetch(func) }
        {
          "unit" => options.unit, "counted" => options.counted, "app" => Frame::APP,
          "frames" => frames.map { |frame| [frame.name, frame.place, frame.origin] },
          "parents" => @drawn.map { |node| parent_of(node) },
          "funcs" => funcs.map { |func| used.fetch(func) },
          "groups" => groups.keys,
          "samples" => groups.values.flat_map.with_index { |own, group| rows(own, group, options) }
        }
      end

      # For each "file:line", its samples in the form of `samples`. The page searches these.
      #
      #: (Hash[Summary::Line, Array[Sample]], Options) -> Hash[String, Array[Numeric]]
      def lines(line_samples, options)
        indexes = groups.keys.each_with_index.to_h
        places = Hash.new { |all, place| all[place] = [] } #: Hash[String, Array[Numeric]]
        line_samples.each do |line, samples|
          by_group(samples).each do |group, own|
            numbers = rows(own, indexes.fetch(group), options)
            places["#{line.frame.file}:#{line.number}"].concat(numbers)
          end
        end
        places
      end

      private

      #: () -> groups
      def groups = (@groups ||= by_group(@model.samples))

      #: (Array[Sample]) -> groups
      def by_group(samples) = samples.group_by { |sample| [sample.endpoint, sample.thread] }

      #: (Integer) -> Integer
      def parent_of(node)
        parent = @tree.parents.fetch(node)
        (parent == Model::ROOT) ? parent : @indexes.fetch(parent)
      end

      # A folded method's samples count for its caller, but its calls do not.
      #
      #: (Array[Sample], Integer, Options) -> Array[Numeric]
      def rows(samples, group, options)
        samples.group_by { |sample| node_of(sample) }.flat_map do |node, same|
          counted = options.exact? ? same.select { @tree.place(_1.node) == @drawn[node] } : same
          [node, group, same.sum(0.0, &:weight).round(4), counted.sum(&:times)]
        end
      end
    end
  end
end
