# frozen_string_literal: true

module Paceline
  module Fix
    module Writers
      # Adds associations to a relation: to the `preload` that it has, or in a new one.
      class Preload
        # Each association's name, with those below it.
        # @rbs! type tree = Hash[String, untyped]

        # @rbs @source: Source
        # @rbs @node: Source::node
        # @rbs @chain: Array[Source::node]

        # Nil unless the line has one relation that is sure to be the origin's.
        #
        #: (Source, Integer, Origin) -> Preload?
        def self.at(source, line, origin)
          relations = Relations.new(source, origin)
          node = relations.at(line)
          new(source, node, relations.chain(node)) if node
        end

        #: (Source, Source::node, Array[Source::node]) -> void
        def initialize(source, node, chain)
          @source = source
          @node = node
          @chain = chain
        end

        # The same for all lines of one relation.
        #
        #: () -> [String, Integer]
        def key = [@source.path, @node.end_offset]

        #: () -> String
        def place = "#{@source.path}:#{(existing || @node).location.start_line}"

        # True if the relation already says what to load with its records.
        #
        #: () -> bool
        def preloads? = @chain.any? { |call| %i[preload includes].include?(call.name) }

        #: () -> bool
        def variable? = @chain.empty?

        # Each path is a list of associations, such as ["issue", "project"].
        #
        #: (Array[Array[String]]) -> Array[Edit]
        def edits(paths)
          arguments = existing&.arguments
          return [append(code(tree(paths)))] unless arguments

          present = paths_of(arguments).to_a
          all = tree(present + paths)
          return [] if all == tree(present)

          [@source.replace(arguments.start_offset, arguments.end_offset, code(all))]
        end

        private

        # An `includes` is left as it is, since it may become a join.
        #
        #: () -> Source::node
        def existing
          @chain.find do |call|
            arguments = call.arguments if call.name == :preload
            arguments && paths_of(arguments) && !@source.code(arguments).include?("\n")
          end
        end

        # A chain that has each call on its own line gets one more line, after its last comment.
        #
        #: (String) -> Edit
        def append(arguments)
          last = @chain.first
          dot = last&.call_operator_loc
          before = dot && @source.slice(@source.line_start(dot.start_offset), dot.start_offset)
          gap = "\n#{before}" if before&.strip&.empty?
          safe = @chain.any? { |call| call.safe_navigation? }
          operator = safe ? "&." : "."
          rest = @source.slice(@node.end_offset, @source.text.bytesize)
          comment = rest[/\A[ \t]*#[^\r\n]*/] if gap && !@source.erb?
          offset = @node.end_offset + comment.to_s.bytesize
          @source.insert(offset, "#{gap}#{operator}preload(#{arguments})")
        end

        # Nil unless the arguments are written out.
        #
        #: (Source::node) -> Array[Array[String]]?
        def paths_of(node)
          case node.type
          when :symbol_node then [[node.unescaped]]
          when :arguments_node, :array_node, :hash_node, :keyword_hash_node
            parts = node.compact_child_nodes.map { |child| paths_of(child) }
            parts.flatten(1) if parts.all?
          when :assoc_node
            below = paths_of(node.value) if node.key.type == :symbol_node
            below && [[node.key.unescaped], *below.map { |path| [node.key.unescaped, *path] }]
          end
        end

        #: (Array[Array[String]]) -> tree
        def tree(paths)
          groups = paths.reject(&:empty?).group_by { |path| path.fetch(0) }
          groups.transform_values { |own| tree(own.map { |path| path.drop(1) }) }
        end

        #: (tree) -> String
        def code(tree)
          leaves, branches = tree.partition { |_, below| below.empty? }
          pairs = branches.map { |name, below| @source.pair(name, nested(below)) }
          [*leaves.map { |name, _| ":#{name}" }, *pairs].join(", ")
        end

        #: (tree) -> String
        def nested(tree)
          return "{#{code(tree)}}" if tree.values.none?(&:empty?)

          (tree.size == 1) ? code(tree) : "[#{code(tree)}]"
        end
      end
    end
  end
end
