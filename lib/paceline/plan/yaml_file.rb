# frozen_string_literal: true

require "psych"

module Paceline
  module Plan
    # A parsed YAML file: its anchors, and a limit on what they can expand to.
    class YamlFile
      LIMIT_MB = 1
      MAX_NODES = 300_000

      attr_reader :path #: String

      # @rbs @roots: Array[untyped]
      # @rbs @anchors: Hash[String, Array[untyped]]
      # @rbs @visits: Integer

      #: (String) -> void
      def initialize(path)
        @path = path
        @visits = 0
        # Text that is pasted from a web page has no-break spaces where YAML needs plain ones.
        text = TextFile.read(path, limit_mb: LIMIT_MB).gsub(/^[ \u00a0-]*([\w.]+:\u00a0+)?/) { |start| start.tr("\u00a0", " ") }
        @roots = Psych.parse_stream(text, filename: path).children.map(&:root)
        @anchors = @roots.flat_map(&:to_a).reject(&:alias?).select(&:anchor).group_by(&:anchor)
      rescue Psych::SyntaxError => error
        raise InputError, "#{path}:#{error.line}: this is not valid YAML, here or in the lines below: #{[error.problem, error.context].compact.join(" ")}. " \
          "Indent with spaces, and put quotes round a value that holds `: `, `#` or `{{`."
      rescue SystemStackError
        raise InputError, "#{path}:1: this is nested more than #{Node::MAX_DEPTH} deep. Flatten it."
      end

      # Nil if the file holds nothing.
      #
      #: () -> Node?
      def root
        first, second = @roots.map { |root| Node.new(root, self, 0) }.reject(&:blank?)
        second&.fail!("a second YAML document starts here. Remove the `---` above it.")
        first
      end

      # What an alias stands for: the last anchor of its name above it.
      #
      #: (untyped) -> untyped
      def anchored(name)
        place = ->(node) { (node.start_line << 32) + node.start_column } #: ^(untyped) -> Integer
        @anchors.fetch(name.anchor, []).select { |node| place.call(node) < place.call(name) }.max_by(&place)
      end

      # Counts a node that is read. A few lines of aliases can stand for billions.
      #
      #: () -> bool
      def exhausted? = (@visits += 1) > MAX_NODES
    end
  end
end
