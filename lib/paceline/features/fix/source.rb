# frozen_string_literal: true

require "prism"

module Paceline
  module Fix
    # One file of the app, in Ruby or ERB: its text, its syntax tree and its style.
    # All offsets count bytes.
    class Source
      # @rbs! type node = untyped

      TAG = /<%(?![%#])[=-]{0,2}(.*?)-?%>|<%.*?%>|[^<]+|</mn

      # From the app's folder.
      attr_reader :path #: String
      attr_reader :text #: String

      # @rbs @new: bool
      # @rbs @nodes: Array[node]?
      # @rbs @parents: Hash[node, node]

      # Without a text, it is a file that does not exist yet.
      #
      #: (String, String?) -> void
      def initialize(path, text)
        @path = path
        @new = text.nil?
        @text = Utf8.from(text.to_s)
        @parents = {}
        @parents.compare_by_identity
        raise Unsafe, "#{path} is not in UTF-8." unless @text.valid_encoding?
      end

      #: () -> bool
      def new? = @new

      #: () -> bool
      def erb? = path.end_with?(".erb")

      # Outer nodes come before those inside them.
      #
      #: () -> Array[node]
      def nodes = (@nodes ||= below(parse))

      #: () -> Array[node]
      def calls = nodes.select { |node| node.type == :call_node }

      # The node, and all that is inside it.
      #
      #: (node) -> Array[node]
      def below(node)
        children = node.compact_child_nodes
        children.each { |child| @parents[child] = node }
        [node, *children.flat_map { |child| below(child) }]
      end

      #: (node) -> node
      def parent(node) = @parents[node]

      # The innermost comes first.
      #
      #: (node) -> Array[node]
      def ancestors(node)
        outer = parent(node)
        outer ? [outer, *ancestors(outer)] : []
      end

      #: (Integer, Integer) -> String
      def slice(from, to) = text.byteslice(from...to).to_s

      # A node's or a location's own text.
      #
      #: (node) -> String
      def code(node) = slice(node.start_offset, node.end_offset)

      #: (Integer) -> Integer
      def line_at(offset) = slice(0, offset).b.count("\n") + 1

      # The offset of the start of the line that holds this offset.
      #
      #: (Integer) -> Integer
      def line_start(offset) = (slice(0, offset).b.rindex("\n") || -1) + 1

      #: (Integer) -> String
      def indentation(offset) = slice(line_start(offset), text.bytesize)[/\A[ \t]*/].to_s

      # One level of indentation.
      #
      #: () -> String
      def indent = text.match?(/^\t/) ? "\t" : "  "

      # True if it writes `:key => value` more often than `key: value`.
      #
      #: () -> bool
      def rockets?
        pairs = nodes.select { |node| node.type == :assoc_node && node.key.type == :symbol_node }
        pairs.count { |pair| pair.operator_loc } * 2 > pairs.size
      end

      #: (String | Symbol, String) -> String
      def pair(key, value) = rockets? ? ":#{key} => #{value}" : "#{key}: #{value}"

      # New lines end as the file's own do.
      #
      #: (Integer, Integer, String) -> Edit
      def replace(from, to, code)
        Edit.new(self, from, to, text.include?("\r\n") ? code.gsub(/\r?\n/, "\r\n") : code)
      end

      #: (Integer, String) -> Edit
      def insert(offset, code) = replace(offset, offset, code)

      private

      # A layout yields outside any method.
      #
      #: () -> node
      def parse
        unless erb? || path.end_with?(".rb", ".jbuilder", ".builder")
          raise Unsafe, "Paceline edits only Ruby and ERB, and #{path} is neither."
        end

        result = Prism.parse(erb? ? ruby_of_template : text)
        return result.value if result.errors.all? { |error| error.type == :invalid_yield }

        raise Unsafe, "Paceline cannot parse #{path}."
      end

      # The template with all but its Ruby blanked out, so that every offset stays as it is.
      #
      #: () -> String
      def ruby_of_template
        ruby = text.b.gsub(TAG) do |whole|
          found = Regexp.last_match #: untyped
          blank = whole.tr("^\n", " ")
          next blank if found[1].nil? || found[1].match?(/\A\s*#.*\s*\z/n)

          blank[found.begin(1) - found.begin(0), found[1].size + 1] = "#{found[1]};"
          blank
        end
        Utf8.from(ruby)
      end
    end
  end
end
