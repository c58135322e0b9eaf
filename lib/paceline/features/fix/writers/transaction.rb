# frozen_string_literal: true

module Paceline
  module Fix
    module Writers
      # Puts one transaction round a loop that does nothing but write.
      class Transaction
        LOOPS = %i[each each_with_index each_pair map times].freeze #: Array[Symbol]

        # Inside an outer transaction, a `save` that fails quietly is no longer rolled back.
        # So only the writes that raise are here, and those that run no callbacks.
        WRITES = %i[
          create! decrement! delete destroy! increment! save! touch update! update_column
          update_columns
        ].freeze #: Array[Symbol]

        OPERATORS = %i[+ - * / % ! == [] -@].freeze #: Array[Symbol]
        PLAIN = /\A(
          arguments|array|assoc|constant_(read|path)|embedded_statements|false|float|hash|implicit|
          (instance|it_local|local)_variable_read|integer|interpolated_string|keyword_hash|nil|
          parentheses|statements|string|symbol|true
        )_node\z/x

        # @rbs @source: Source
        # @rbs @line: Integer

        # `line` is that of the write.
        #
        #: (Source, Integer) -> void
        def initialize(source, line)
          @source = source
          @line = line
        end

        # `model` is the class whose connection has the transaction.
        #
        #: (String) -> Array[Edit]
        def edits(model)
          call = find_loop
          unless call && !@source.erb?
            raise Unsafe, "The write is not directly in a loop, so other code may see each commit."
          end

          check_only_writes(call.block)
          [@source.replace(call.start_offset, call.end_offset, wrapped(call, model))]
        end

        private

        #: () -> Source::node
        def find_loop
          @source.calls.reverse.find do |call|
            block = call.block&.location
            LOOPS.include?(call.name) && block && @line.between?(block.start_line, block.end_line)
          end
        end

        #: (Source::node) -> void
        def check_only_writes(block)
          other = obstacle(block) or return
          what = "`#{other.name}` in " if other.type == :call_node
          raise Unsafe, "The loop does more than write, or goes on after a write has failed: " \
            "see #{what}line #{other.location.start_line}."
        end

        # The first thing in the block that is neither a write nor a plain value.
        #
        #: (Source::node) -> Source::node
        def obstacle(block)
          if block.type == :block_argument_node
            name = block.expression
            return (block unless name&.type == :symbol_node && WRITES.any?(name.unescaped.to_sym))
          end
          return block unless block.body&.type == :statements_node

          block.body.body.flat_map do |node|
            write?(node) ? @source.below(node).drop(1).reject { plain?(_1) } : [node]
          end.first
        end

        #: (Source::node) -> bool
        def write?(node)
          node.type == :call_node && WRITES.include?(node.name) && !node.block && !node.receiver.nil?
        end

        # A value, or a reader of one.
        #
        #: (Source::node) -> bool
        def plain?(node) = (node.type == :call_node) ? reader?(node) : node.type.match?(PLAIN)

        # A call without a receiver could do anything, except for a controller's `params`.
        #
        #: (Source::node) -> bool
        def reader?(call)
          return false if call.block
          return call.name == :params && !call.arguments if call.receiver.nil?
          return true if OPERATORS.include?(call.name)

          on_class = call.receiver.type.start_with?("constant")
          clock = %w[Time Date].include?(@source.code(call.receiver))
          !call.arguments && !call.name.end_with?("!") && (!on_class || clock)
        end

        #: (Source::node, String) -> String
        def wrapped(call, model)
          code = @source.code(call)
          check_movable(call)
          return "#{model}.transaction { #{code} }" unless code.include?("\n")

          margin = @source.indentation(call.start_offset)
          lines = "#{margin}#{code}".gsub(/^(?=.*\S)/, @source.indent)
          "#{model}.transaction do\n#{lines}\n#{margin}end"
        end

        # A block would hide a new variable, and indenting would change a string of several lines.
        #
        #: (Source::node) -> void
        def check_movable(call)
          inside = @source.below(call)
          long_string = inside.any? do |node|
            node.type.end_with?("string_node") && @source.code(node).match?(/\n|\A<</)
          end
          assigns = inside.any? { |node| node.type == :local_variable_write_node }
          return if @source.parent(call).type == :statements_node && !long_string && !assigns

          raise Unsafe, "The loop cannot be moved into a block as it is written."
        end
      end
    end
  end
end
