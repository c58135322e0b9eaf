# frozen_string_literal: true

module Paceline
  module Plan
    # An app's `config.filter_parameters`. They are parsed from its source without running it,
    # because endpoints get their names before the first boot.
    class FilterParameters
      # A node of Ripper's syntax tree.
      # @rbs! type node = Array[untyped]

      FILES = "config/{application.rb,environments/*.rb,initializers/**/*.rb}"
      KEY = "filter_parameters"

      # @rbs @nodes: Array[node]

      #: (String) -> Array[Regexp]
      def self.of(dir)
        sources = Dir.glob(FILES, base: dir).map { |file| TextFile.peek(File.join(dir, file)) }
        sources.grep(/#{KEY}/o).flat_map { |source| new(source).filters }
      end

      #: (String) -> void
      def initialize(source)
        require "ripper"
        @nodes = nodes(Ripper.sexp(source))
      end

      # What is assigned or added to the list, and what its constants and variables hold.
      #
      #: () -> Array[Regexp]
      def filters
        given = given_to([KEY])
        names = given.select { |node| node[0] == :var_ref }.map { |node| node.dig(1, 1) }
        literals(given + given_to(names))
      end

      private

      # Every node of a tree, without recursion.
      #
      #: (top) -> Array[node]
      def nodes(tree)
        all = [tree].grep(Array) #: Array[node]
        all.each { |node| all.concat(node.grep(Array)) }
      end

      #: (Array[String]) -> Array[node]
      def given_to(names)
        @nodes.flat_map do |node|
          target, value = sides(node)
          named = target.is_a?(Array) && target.last.is_a?(Array) && names.include?(target.last[1])
          named ? nodes(value) : []
        end
      end

      # The receiver and the value of `a = b`, `a += b`, `a << b << c` and `a.push(b)`.
      #
      #: (node) -> node
      def sides(node)
        case node[0]
        when :assign, :opassign, :command_call then [node[1], node.last]
        when :method_add_arg then [node.dig(1, 1), node.last]
        when :binary
          first = node[1]
          first = first[1] while first[0] == :binary
          (node[2] == :<<) ? [first, node.last] : []
        else []
        end
      end

      # As in Rails, a name matches any parameter that holds it, in any letter case.
      #
      #: (Array[node]) -> Array[Regexp]
      def literals(found)
        patterns = found.select { |node| node[0] == :regexp_literal }
        texts = found.select { |node| node[0] == :@tstring_content }
        texts -= patterns.flat_map { |node| node[1] }
        symbols = found.select { |node| node[0] == :symbol }.map { |node| node[1] }
        names = (texts + symbols).map { |token| /#{Regexp.escape(token[1])}/i }
        names + patterns.filter_map { |node| pattern(node) }
      end

      #: (node) -> Regexp?
      def pattern(node)
        _, parts, (_, ending) = node
        return unless parts.size == 1 && parts.dig(0, 0) == :@tstring_content

        Regexp.new("(?i#{"x" if ending.include?("x")})#{parts.dig(0, 1)}")
      rescue RegexpError
        nil
      end
    end
  end
end
