# frozen_string_literal: true

module Paceline
  module Plan
    # A place in a YAML file. Scalars stay as the user typed them, so `off` is not
    # false and `3.10` is not 3.1, and every complaint names the file and the line.
    class Node
      # @rbs @node: untyped
      # @rbs @file: YamlFile

      # The file's root, or nil if it holds nothing.
      #
      #: (String) -> Node?
      def self.load(path) = YamlFile.new(path).root

      #: (untyped, YamlFile) -> void
      def initialize(node, file)
        @node = node
        @file = file
        @node = file.anchored(node) || fail!("there is no anchor &#{node.anchor}. Define it first.") if node.alias?
      end

      #: () -> String
      def path = @file.path

      #: () -> String
      def place = "#{path}:#{@node.start_line + 1}"

      #: (String) -> bot
      def fail!(message) = raise(InputError.new("#{place}: #{message}", file: path))

      # Adds this place to a complaint of the block's.
      #
      #: [T] () { () -> T } -> T
      def locate
        yield
      rescue InputError => error
        (error.file == path) ? raise : fail!(error.message)
      end

      #: () -> bool
      def map? = @node.mapping?

      #: () -> bool
      def list? = @node.sequence?

      # Whether it is a scalar without quotes.
      #
      #: () -> bool
      def plain? = @node.scalar? && @node.plain

      #: () -> bool
      def blank? = plain? && ["", "~", "null"].include?(@node.value)

      #: () -> String
      def text
        return blank? ? "" : @node.value if @node.scalar?

        fail!("expected one value, and found a #{map? ? "map" : "list"}. Put quotes round a value that starts with { or [.")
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
        pairs.each_with_object(found) do |(key, value), _|
          name = key.text.strip.downcase.tr("- ", "_")
          key.fail!("unknown key `#{key.text}`. #{Spelling.hint(name, valid)}") unless valid.include?(name)
          key.fail!("`#{name}` is given twice. Keep one.") if found.key?(name)
          found[name] = value
        end
      end

      # Keys and values, with those of `<<` merged in.
      #
      #: () -> Array[[Node, Node]]
      def pairs
        return [] if blank?

        fail!("expected `key: value` lines, and found #{list? ? "a list" : "`#{text}`"}. Check the indentation.") unless map?
        all = @node.children.each_slice(2).map { |key, value| [child(key), child(value)] } #: Array[[Node, Node]]
        merges, own = all.partition { |key, _| key.text == "<<" }
        own.group_by { |key, _| key.text }.each_value do |same|
          same.fetch(1).first.then { |key| key.fail!("`#{key.text}` is given twice. Keep one.") } if same.size > 1
        end
        (own + merges.flat_map { |_, value| value.items.flat_map(&:pairs) }).uniq { |key, _| key.text }
      end

      private

      #: (untyped) -> Node
      def child(node) = Node.new(node, @file)
    end
  end
end
