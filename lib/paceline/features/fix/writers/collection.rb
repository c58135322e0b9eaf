# frozen_string_literal: true

module Paceline
  module Fix
    module Writers
      # Turns an ERB loop that only renders a partial into one `render` with `collection:`.
      class Collection
        COMMENT = /<%#.*?%>/m
        SHAPE = /\A<%-?\s*LOOP\s*-?%>\s*<%=\s*RENDER\s*-?%>\s*<%-?\s*END\s*-?%>\z/
        UNCHANGING = %i[
          false_node instance_variable_read_node integer_node local_variable_read_node nil_node
          string_node symbol_node true_node
        ].freeze #: Array[Symbol]
        OTHER_CODE = "The loop has more in it than the `render` of one partial with its item."

        # @rbs @source: Source
        # @rbs @line: Integer
        # @rbs @partial: String

        # `line` is that of the `render`, and `partial` is the text of what it renders.
        #
        #: (Source, Integer, String) -> void
        def initialize(source, line, partial)
          @source = source
          @line = line
          @partial = partial
        end

        #: () -> Array[Edit]
        def edits
          unless @source.path.end_with?(".html.erb")
            raise Unsafe, "White space would change, so Paceline rewrites only .html.erb files."
          end

          call = @source.calls.find { |found| renders_each?(found) } || raise(Unsafe, OTHER_CODE)
          from = @source.slice(0, call.start_offset).b.rindex("<%").to_i
          to = @source.text.b.index("%>", call.end_offset).to_i + 2
          check_shape(call, from, to)
          comments = @source.slice(from, to).scan(COMMENT).join
          [@source.replace(from, to, "<%= render #{arguments(call)} %>#{comments}")]
        end

        private

        #: (Source::node) -> bool
        def renders_each?(call)
          return false unless call.name == :each && call.receiver && call.block&.type == :block_node

          body = call.block.body
          return false unless body&.type == :statements_node && body.body.one? && item(call)

          render = body.body.first
          render.type == :call_node && render.name == :render && !render.receiver &&
            !render.block && render.location.start_line == @line
        end

        # The name of the block's one parameter.
        #
        #: (Source::node) -> String?
        def item(call)
          parameters = call.block.parameters
          @source.code(parameters)[/\A\|\s*(\w+)\s*\|\z/, 1] if parameters
        end

        #: (Source::node) -> Source::node
        def render_in(call) = call.block.body.body.first

        # Only white space may stand between the tags.
        #
        #: (Source::node, Integer, Integer) -> void
        def check_shape(call, from, to)
          render = render_in(call)
          parts = [
            @source.slice(from, call.start_offset), "LOOP",
            @source.slice(call.block.parameters.end_offset, render.start_offset), "RENDER",
            @source.slice(render.end_offset, call.block.closing_loc.start_offset), "END",
            @source.slice(call.end_offset, to)
          ]
          shape = parts.join.gsub(COMMENT, "")
          raise Unsafe, OTHER_CODE unless shape.match?(SHAPE)
          return if @partial.match?(/(?<!-%>)\r?\n\z/) || !shape.match?(/%>\s/)

          raise Unsafe, "The partial does not end in a new line, so its items would touch."
        end

        #: (Source::node) -> String
        def arguments(call)
          list = @source.code(call.receiver)
          given = render_in(call).arguments&.arguments.to_a
          return list if given.one? && @source.code(given.first) == item(call)

          name, locals = name_and_locals(given)
          own, others = locals.partition { |pair| value(pair) == item(call) }
          check_locals(own, others)
          pairs = {"partial" => name, "collection" => list, "as" => ":#{own.first.key.unescaped}"}
          pairs["locals"] = "{#{others.map { @source.code(_1) }.join(", ")}}" if others.any?
          pairs.map { |key, code| @source.pair(key, code) }.join(", ")
        end

        # Reads `"name", key: value`, or `partial: "name", locals: {key: value}`.
        #
        #: (Array[Source::node]) -> [String, Array[Source::node]]
        def name_and_locals(given)
          name, locals = given
          if given.one?
            options = pairs(name).to_h { |pair| [pair.key.unescaped, pair.value] }
            name, locals = options.values_at("partial", "locals") if options.size == 2
          end
          raise Unsafe, OTHER_CODE unless given.size <= 2 && name&.type == :string_node

          [@source.code(name), pairs(locals)]
        end

        #: (Source::node) -> Array[Source::node]
        def pairs(hash)
          found = hash.elements if %i[hash_node keyword_hash_node].include?(hash&.type)
          plain = found&.all? { |pair| pair.type == :assoc_node && pair.key.type == :symbol_node }
          plain ? found : raise(Unsafe, OTHER_CODE)
        end

        #: (Source::node) -> String
        def value(pair)
          (pair.value.type == :implicit_node) ? pair.key.unescaped : @source.code(pair.value)
        end

        # A collection works out the other locals once, and gives the partial two more.
        #
        #: (Array[Source::node], Array[Source::node]) -> void
        def check_locals(own, others)
          unless own.one? && others.all? { |pair| UNCHANGING.include?(pair.value.type) }
            raise Unsafe, "The partial's locals may differ from item to item."
          end
          return unless @partial.match?(/_counter|_iteration|local_assigns(?!\[|\.(fetch|key\?))/)

          raise Unsafe, "The partial would see the counter that a collection adds to its locals."
        end
      end
    end
  end
end
