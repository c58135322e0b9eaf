# frozen_string_literal: true

module Paceline
  module Plan
    # A place in a YAML file. Scalars stay as the user typed them, so `off` is not
    # false and `3.10` is not 3.1, and every error names the file and the line.
    class Node
      # @rbs @node: YamlFile::node
      # @rbs @file: YamlFile

      # The file's root, or nil if it holds nothing.
      #
      #: (String) -> Node?
      def self.load(path) = YamlFile.new(path).root

      #: (YamlFile::node, YamlFile) -> void
      def initialize(node, file)
        @node = node
        @file = file
        return unless node.alias?

        @node = file.anchored(node) || fail!("there is no anchor &#{node.anchor}.",
          remedy: "Define it first.")
      end

      #: () -> String
      def path = @file.path

      # The absolute path of the file's folder. Paths in the file are relative to it.
      #
      #: () -> String
      def folder = File.dirname(File.expand_path(path))

      #: () -> String
      def place = "#{path}:#{line}"

      #: () -> Integer
      def line = @node.start_line + 1

      #: (String, ?remedy: String?) -> bot
      def fail!(problem, remedy: nil)
        raise InputError.new("#{place}: #{problem}", code: :bad_config, file: path, line: line,
          remedy: remedy)
      end

      # Adds this place to an input error from the block, unless it has a place in this file.
      #
      #: [T] () { () -> T } -> T
      def locate
        yield
      rescue InputError => error
        raise if error.place[:file] == path

        fail!(error.problem, remedy: error.remedy)
      end

      #: () -> bool
      def map? = @node.mapping?

      #: () -> bool
      def list? = @node.sequence?

      # True for a scalar without quotes.
      #
      #: () -> bool
      def plain? = @node.scalar? && @node.plain

      #: () -> bool
      def blank? = plain? && ["", "~", "null"].include?(@node.value)

      #: () -> String
      def text
        return blank? ? "" : @node.value if @node.scalar?

        fail!("expected one value, and found a #{map? ? "map" : "list"}.",
          remedy: "Put quotes round a value that starts with { or [.")
      end

      # A list's items. One value counts as a list of one.
      #
      #: () -> Array[Node]
      def items
        return @node.children.map { |item| child(item) } if list?

        blank? ? [] : [self]
      end

      # A map with keys of the user's choosing.
      #
      #: () -> Hash[String, Node]
      def entries = pairs.to_h { |key, value| [key.text, value] }

      # A map with keys from `valid`, in any letter case, with - or _.
      #
      #: (Array[String]) -> Hash[String, Node]
      def fields(valid)
        found = {} #: Hash[String, Node]
        pairs.each do |key, value|
          name = key.text.strip.downcase.tr("- ", "_")
          unless valid.include?(name)
            key.fail!("unknown key `#{key.text}`.", remedy: Spelling.hint(name, valid))
          end
          key.fail!("`#{name}` is given twice.", remedy: "Keep one.") if found.key?(name)
          found[name] = value
        end
        found
      end

      # Keys and values, with those of `<<` merged in.
      #
      #: () -> Array[[Node, Node]]
      def pairs
        return [] if blank?

        merges, own = written_pairs.partition { |key, _| key.text == "<<" }
        check_unique(own.map(&:first))
        merged = merges.flat_map { |_, value| value.items.flat_map(&:pairs) }
        (own + merged).uniq { |key, _| key.text }
      end

      private

      #: () -> Array[[Node, Node]]
      def written_pairs
        unless map?
          found = list? ? "a list" : "`#{text}`"
          fail!("expected `key: value` lines, and found #{found}.",
            remedy: "Check the indentation.")
        end

        @node.children.each_slice(2).map { |key, value| [child(key), child(value)] }
      end

      #: (Array[Node]) -> void
      def check_unique(keys)
        keys.group_by(&:text).each do |name, same|
          same[1]&.fail!("`#{name}` is given twice.", remedy: "Keep one.")
        end
      end

      #: (YamlFile::node) -> Node
      def child(node) = Node.new(node, @file)
    end
  end
end
