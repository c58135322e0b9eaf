# frozen_string_literal: true

module Paceline
  module Fix
    # Finds the expressions of a source that are a relation of one model on every path through
    # the code. A method's argument is none: a page that the scenario lacks may pass another model.
    class Relations
      QUERY_METHODS = %i[
        all and distinct eager_load excluding from group having in_order_of includes invert_where
        joins left_joins left_outer_joins limit merge not offset or order preload readonly
        references reorder reverse_order rewhere select strict_loading unscope unscoped where
      ].freeze #: Array[Symbol]

      # These take a relation as they take an association.
      LOOPS = %i[
        as_json collect each each_slice each_with_index each_with_object filter_map find_each
        flat_map group_by index_by map reverse_each sort_by to_a
      ].freeze #: Array[Symbol]

      # @rbs @source: Source
      # @rbs @origin: Origin
      # @rbs @methods: Array[Symbol]

      #: (Source, Origin) -> void
      def initialize(source, origin)
        @source = source
        @origin = origin
        @methods = QUERY_METHODS + origin.scopes.map(&:to_sym)
      end

      # The one relation on that line that `.preload` can follow, or nil.
      #
      #: (Integer) -> Source::node
      def at(line)
        found = @source.nodes.select { |node| line_of(node) == line && extendable?(node) }
        outermost = found.reject { |node| @source.ancestors(node).any? { found.include?(_1) } }
        whole_chain(outermost.first) if outermost.one? && !one_of_two?(outermost.first, line)
      end

      # The calls of a chain, the last one first.
      #
      #: (Source::node) -> Array[Source::node]
      def chain(node) = (node&.type == :call_node) ? [node, *chain(node.receiver)] : []

      private

      #: (Source::node) -> Integer
      def line_of(node)
        name = node.message_loc if node.type == :call_node
        (name || node.location).start_line
      end

      # In `a ? b : c`, the line does not tell which side has run.
      #
      #: (Source::node, Integer) -> bool
      def one_of_two?(node, line)
        choices = @source.ancestors(node).select { |outer| outer.type == :if_node }
        choices.any? do |choice|
          sides = [choice.statements, choice.compact_child_nodes[2]]
          sides.all? { |side| side&.location&.start_line == line }
        end
      end

      # A chain may go on over several lines.
      #
      #: (Source::node) -> Source::node
      def whole_chain(node)
        outer = caller_of(node)
        (outer && query?(outer) && extendable?(outer)) ? whole_chain(outer) : node
      end

      #: (Source::node) -> Source::node
      def caller_of(node)
        outer = @source.parent(node)
        outer if outer&.type == :call_node && outer.receiver.equal?(node)
      end

      #: (Source::node) -> bool
      def extendable?(node)
        case node.type
        when :call_node
          return false if node.arguments && !node.opening_loc

          relation?(node) && (query?(node) || only_read?(node))
        when :local_variable_read_node then looped?(node) && read_once?(node) && relation?(node)
        else false
        end
      end

      # `preload` makes a new relation, so an association may get it only where it is read.
      #
      #: (Source::node) -> bool
      def only_read?(node)
        return true if looped?(node)

        outer = @source.parent(node)
        return @source.path.include?("controllers/") if outer.type == :instance_variable_write_node

        user = @source.ancestors(node).find { |found| found.type == :call_node }
        user&.name == :render
      end

      #: (Source::node) -> bool
      def looped?(node) = LOOPS.include?(caller_of(node)&.name)

      # Another reader would load the records a second time.
      #
      #: (Source::node) -> bool
      def read_once?(variable)
        uses(variable).count { |node| node.type == :local_variable_read_node } == 1
      end

      # `where` without arguments is only the start of `where.not`.
      #
      #: (Source::node) -> bool
      def query?(call)
        @methods.include?(call.name) && !call.block && !(call.name == :where && !call.arguments)
      end

      # `seen` has the nodes that are being asked about, as in `scope = scope.where(...)`.
      #
      #: (Source::node, ?Array[Source::node]) -> bool
      def relation?(node, seen = [])
        return false unless node
        return true if seen.include?(node)

        all = ->(nodes) { nodes.any? && nodes.all? { |inner| relation?(inner, [node, *seen]) } }
        case node.type
        when :call_node then relation_call?(node, [node, *seen])
        when :local_variable_read_node then all.call(values(node))
        when :if_node then all.call([node.statements, node.compact_child_nodes[2]])
        when :else_node then all.call([node.statements])
        when :parentheses_node then all.call([node.body])
        when :statements_node then all.call(node.body.last(1))
        else false
        end
      end

      #: (Source::node, Array[Source::node]) -> bool
      def relation_call?(call, seen)
        return true if call.name.to_s == @origin.association && !call.arguments
        return of_model?(call.receiver, seen) || own_model?(call) if query?(call)

        !call.receiver && relation?(result_of(call.name), seen)
      end

      # Between the model and a query method, any of the model's own methods may stand.
      #
      #: (Source::node, Array[Source::node]) -> bool
      def of_model?(node, seen)
        case node&.type
        when :constant_read_node, :constant_path_node then model?(node)
        when :call_node
          return true if relation?(node, seen)

          known = node.name == :where || @origin.class_methods.include?(node.name.to_s)
          known && (of_model?(node.receiver, seen) || own_model?(node))
        else relation?(node, seen)
        end
      end

      #: (Source::node) -> bool
      def model?(constant) = constant.name.to_s == @origin.model.split("::").last

      # True for a call without a receiver in the model's class, as in a scope.
      # The scope of an association is about another model.
      #
      #: (Source::node) -> bool
      def own_model?(call)
        return false if call.receiver

        outer = @source.ancestors(call)
        macros = outer.select { |node| node.type == :call_node }.map { |node| node.name }
        return false if macros.any?(/\A(has_|belongs_to|default_scope)/)

        found = outer.find { |node| node.type == :class_node }
        !found.nil? && model?(found.constant_path)
      end

      # The body of the source's one method of that name, unless it has several ways out.
      #
      #: (Symbol) -> Source::node
      def result_of(name)
        found = @source.nodes.select { |node| node.type == :def_node && node.name == name }
        return unless found.one?

        found.first.body if @source.below(found.first).none? { _1.type == :return_node }
      end

      # All that is assigned to a variable. A parameter is not known, and counts as nil.
      #
      #: (Source::node) -> Array[Source::node]
      def values(variable)
        sources = uses(variable).reject { |node| node.type == :local_variable_read_node }
        sources.map { |node| node.value if node.type == :local_variable_write_node }
      end

      #: (Source::node) -> Array[Source::node]
      def uses(variable)
        outer = @source.ancestors(variable)
        scope = outer.find { |node| node.type == :def_node } || outer.last
        @source.below(scope).select do |node|
          node.type.match?(/\Alocal_variable|_parameter_node\z/) &&
            node.respond_to?(:name) && node.name == variable.name
        end
      end
    end
  end
end
