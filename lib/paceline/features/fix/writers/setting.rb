# frozen_string_literal: true

module Paceline
  module Fix
    module Writers
      # Sets one of Rails' settings in the config file of an environment.
      class Setting
        LITERALS = %i[false_node string_node symbol_node true_node].freeze #: Array[Symbol]

        # @rbs @source: Source

        #: (Source) -> void
        def initialize(source)
          @source = source
        end

        # `name` is such as "config.log_level", and `value` is Ruby.
        #
        #: (String, String) -> Array[Edit]
        def edits(name, value)
          call = assignment(name)
          return [append("#{name} = #{value}")] unless call

          old = literal(call.arguments.arguments.first)
          code = (old&.type == :string_node) ? quoted(old, value) : value
          if old.nil? || @source.code(old) == code
            raise Unsafe, "Its value does not come from #{@source.path}, but from a variable " \
              "or from other code."
          end

          [@source.replace(old.start_offset, old.end_offset, code)]
        end

        #: (String) -> bool
        def sets?(name) = !assignment(name).nil?

        private

        #: (String) -> Source::node
        def assignment(name)
          @source.calls.reverse.find do |call|
            call.attribute_write? && "#{@source.code(call.receiver)}.#{call.name}" == "#{name}="
          end
        end

        # The value itself, or the default in `ENV.fetch("NAME", "value")`.
        #
        #: (Source::node) -> Source::node
        def literal(node)
          return node if LITERALS.include?(node.type)
          return unless node.type == :call_node && @source.code(node).start_with?("ENV.fetch")

          default = node.arguments&.arguments&.at(1)
          default if LITERALS.include?(default&.type)
        end

        #: (Source::node, String) -> String
        def quoted(string, value)
          "#{string.opening}#{value.delete_prefix(":")}#{string.closing}"
        end

        #: (String) -> Edit
        def append(code)
          call = @source.calls.find { |found| found.name == :configure && found.block }
          raise Unsafe, "#{@source.path} has no `configure` block." unless call

          last = call.block.closing_loc.start_offset
          margin = @source.indentation(last) + @source.indent
          @source.insert(@source.line_start(last), "#{margin}#{code}\n")
        end
      end
    end
  end
end
