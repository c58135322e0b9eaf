# frozen_string_literal: true

require "psych"

module Paceline
  module Plan
    # A parsed YAML file, and its anchors.
    class YamlFile
      LIMIT_MB = 1

      attr_reader :path #: String

      # @rbs @roots: Array[untyped]
      # @rbs @anchors: Hash[String, Array[untyped]]

      #: (String) -> void
      def initialize(path)
        @path = path
        # Text that is pasted from a web page has no-break spaces where YAML needs plain ones.
        text = TextFile.read(path, limit_mb: LIMIT_MB).gsub(/^[ \u00a0-]*([\w.]+:\u00a0+)?/) { |start| start.tr("\u00a0", " ") }
        YamlLimits.check(text, path)
        @roots = Psych.parse_stream(text, filename: path).children.map(&:root)
        @anchors = @roots.flat_map(&:to_a).reject(&:alias?).select(&:anchor)
          .sort_by { |node| place(node) }.group_by(&:anchor)
      rescue Psych::SyntaxError => error
        raise InputError, "#{path}:#{error.line}: this is not valid YAML, here or in the lines below: #{[error.problem, error.context].compact.join(" ")}. " \
          "Indent with spaces, and put quotes round a value that holds `: `, `#` or `{{`."
      end

      # Nil if the file holds nothing.
      #
      #: () -> Node?
      def root
        first, second = @roots.map { |root| Node.new(root, self) }.reject(&:blank?)
        second&.fail!("a second YAML document starts here. Remove the `---` above it.")
        first
      end

      # What an alias stands for: the last anchor of its name above it.
      #
      #: (untyped) -> untyped
      def anchored(name)
        same = @anchors.fetch(name.anchor, [])
        above = same.bsearch_index { |node| place(node) > place(name) } || same.size
        same[above - 1] if above.positive?
      end

      private

      #: (untyped) -> Integer
      def place(node) = (node.start_line << 32) + node.start_column
    end
  end
end
