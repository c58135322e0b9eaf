# frozen_string_literal: true

require "psych"

module Paceline
  module Plan
    # A parsed YAML file, and its anchors.
    class YamlFile
      # One of Psych's nodes, which have no signatures.
      # @rbs! type node = untyped

      LIMIT_MB = 1

      attr_reader :path #: String

      # @rbs @roots: Array[node]
      # @rbs @anchors: Hash[String, Array[node]]

      #: (String) -> void
      def initialize(path)
        @path = path
        text = with_plain_spaces(TextFile.read(path, limit_mb: LIMIT_MB))
        YamlLimits.check(text, path)
        @roots = Psych.parse_stream(text, filename: path).children.map(&:root)
        nodes = @roots.flat_map { |root| root.to_a } #: Array[node]
        anchored = nodes.select { |node| !node.alias? && node.anchor }
        @anchors = anchored.sort_by { |node| place(node) }.group_by { |node| node.anchor }
      rescue Psych::SyntaxError => error
        problem = [error.problem, error.context].compact.join(" ")
        raise InputError.new("#{path}:#{error.line}: this is not valid YAML, " \
          "here or in the lines below: #{problem}.", code: :bad_yaml, file: path, line: error.line,
          remedy: "Indent with spaces, and put quotes round a value that holds `: `, `#` or `{{`.")
      end

      # Nil if the file holds nothing.
      #
      #: () -> Node?
      def root
        first, second = @roots.map { |root| Node.new(root, self) }.reject(&:blank?)
        second&.fail!("a second YAML document starts here.", remedy: "Remove the `---` above it.")
        first
      end

      # What an alias stands for: the last anchor of its name above it.
      #
      #: (node) -> node?
      def anchored(name)
        same = @anchors.fetch(name.anchor, [])
        above = same.bsearch_index { |node| place(node) > place(name) } || same.size
        same[above - 1] if above.positive?
      end

      private

      # Text that is pasted from a web page has no-break spaces where YAML needs plain ones.
      #
      #: (String) -> String
      def with_plain_spaces(text)
        text.gsub(/^[ \u00a0-]*([\w.]+:\u00a0+)?/) { |start| start.tr("\u00a0", " ") }
      end

      #: (node) -> Integer
      def place(node) = (node.start_line << 32) + node.start_column
    end
  end
end
