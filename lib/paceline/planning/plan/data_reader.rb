# frozen_string_literal: true

module Paceline
  module Plan
    # Reads a scenario's `data:`, and checks each placeholder against it.
    class DataReader
      RANGE = /\A(-?\d[\d_]*)\s*(\.\.\.?)\s*(-?\d[\d_]*)\z/

      # A range as people write it elsewhere, such as 1-300.
      LOOSE_RANGE = /\A\d+\s*(-|to)\s*\d+\z/

      # @rbs @nodes: Hash[String, Node]
      # @rbs @secrets: Secrets
      # @rbs @columns: Hash[String, Array[String]]
      # @rbs @secret_uses: Array[Scenario::Placeholder]

      #: (Node?, Secrets) -> void
      def initialize(node, secrets)
        @nodes = (node&.entries || {}).transform_keys { |name| Scenario::Template.key(name) }
        @secrets = secrets
        @columns = @nodes.transform_values { [] }
        @secret_uses = []
      end

      # `captured` are the names that earlier steps have captured. With `secret`, every value that
      # the template can take is masked in all output.
      #
      #: (String, Array[String], ?secret: bool) -> Scenario::Template
      def template(text, captured, secret: false)
        template = Scenario::Template.new(text)
        @secrets.add(text) if secret && template.placeholders.empty?
        template.placeholders.each do |placeholder|
          check(placeholder) unless captured.include?(placeholder.name) || placeholder.words
          @secret_uses << placeholder if secret
        end
        template
      end

      #: (Scenario::Placeholder) -> bool
      def defines?(placeholder)
        @nodes.key?(placeholder.name) || placeholder.name == "env" || !placeholder.words.nil?
      end

      # Call this once all templates are made.
      #
      #: () -> Hash[String, Scenario::Pool]
      def pools
        @nodes.to_h { |name, node| [name, Scenario::Pool.new(node.locate { values(name, node) })] }
      end

      private

      #: (Scenario::Placeholder) -> void
      def check(placeholder)
        name = placeholder.name
        field = placeholder.field
        return check_variable(field.to_s) if name == "env"

        if table?(node_for(placeholder))
          unless field
            raise InputError.new("`#{name}` has columns.", code: :bad_value,
              remedy: "Name one: {{#{name}.COLUMN}}.")
          end

          @columns[name] |= [field]
        elsif field
          raise InputError.new("`#{name}` has no columns.", code: :bad_value,
            remedy: "Write {{#{name}}}.")
        end
      end

      #: (Scenario::Placeholder) -> Node
      def node_for(placeholder)
        @nodes.fetch(placeholder.name) do
          hint = Spelling.hint(placeholder.name, [*@nodes.keys, "words N", "env.NAME"])
          raise InputError.new("nothing defines #{placeholder}.", code: :bad_value,
            remedy: "Add it under `data:`, or capture it in an earlier step. #{hint}")
        end
      end

      #: (String) -> void
      def check_variable(name)
        value = ENV.fetch(name) do
          raise InputError.new("the environment variable #{name} is not set.", code: :bad_value,
            remedy: "Export it first.")
        end
        @secrets.add(value)
      end

      #: (Node) -> bool
      def table?(node) = file?(node) || (node.list? && node.items.any?(&:map?))

      #: (Node) -> bool
      def file?(node) = !node.list? && node.text.match?(/\.(csv|tsv|txt)\z/i)

      #: (String, Node) -> (Range[Integer] | Array[Scenario::Pool::value])
      def values(name, node)
        found = range(node) || listed(name, node).each { |value| hide_secrets(name, value) }
        return found if found.size.to_i.positive?

        node.fail!("`#{name}` has no values.",
          remedy: "Give a range like 1..300, a list or a CSV file.")
      end

      #: (Node) -> Range[Integer]?
      def range(node)
        from, dots, to = node.text.match(RANGE)&.captures unless node.list?
        Range.new(from.to_i, to.to_i, dots == "...") if from
      end

      #: (String, Node) -> Array[Scenario::Pool::value]
      def listed(name, node)
        wanted = @columns.fetch(name)
        return CsvTable.new(File.expand_path(node.text, node.folder)).rows(wanted) if file?(node)

        node.items.map do |item|
          if item.plain? && item.text.match?(node.list? ? RANGE : LOOSE_RANGE)
            item.fail!("is `#{item.text}` a range?",
              remedy: "Write one like 1..300, with no brackets, " \
                "or put quotes round a single value.")
          end
          (wanted.empty? && !item.map?) ? item.text : row(item, wanted)
        end
      end

      #: (Node, Array[String]) -> Hash[String, String]
      def row(item, wanted)
        row = item.entries.to_h { |key, value| [Scenario::Template.key(key), value.text] }
        missing = (wanted - row.keys).first
        item.fail!("this row has no `#{missing}`.", remedy: "Add it.") if missing
        row
      end

      #: (String, Scenario::Pool::value) -> void
      def hide_secrets(name, value)
        cells = value.is_a?(Hash) ? value : {nil => value.to_s} #: Hash[String?, String]
        cells.each do |field, cell|
          used_as_secret = @secret_uses.any? { |use| use.name == name && use.field == field }
          @secrets.add(cell) if used_as_secret || Secrets.name?(field || name)
        end
      end
    end
  end
end
