# frozen_string_literal: true

module Paceline
  module Plan
    # Reads a scenario's `data:`, and checks each placeholder against it.
    class DataReader
      RANGE = /\A(-?\d[\d_]*)\s*(\.\.\.?)\s*(-?\d[\d_]*)\z/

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

      # `captured` are the names that earlier steps have captured. What a `secret`
      # template can stand for is masked wherever it shows up.
      #
      #: (String, Array[String], ?secret: bool) -> Scenario::Template
      def template(text, captured, secret: false)
        Scenario::Template.new(text).tap do |template|
          @secrets.add(text) if secret && template.placeholders.empty?
          template.placeholders.each do |placeholder|
            check(placeholder) unless captured.include?(placeholder.name) || placeholder.words
            @secret_uses << placeholder if secret
          end
        end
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
        return check_variable(placeholder.field.to_s) if placeholder.name == "env"

        node = @nodes.fetch(placeholder.name) do
          raise InputError, "nothing defines #{placeholder}. Add it under `data:`, or capture it in an earlier step. " \
            "#{Spelling.hint(placeholder.name, [*@nodes.keys, "words N", "env.NAME"])}"
        end
        table = node.list? ? node.items.any?(&:map?) : file?(node)
        if table && !placeholder.field
          raise InputError, "`#{placeholder.name}` has columns. Name one: {{#{placeholder.name}.COLUMN}}."
        end
        raise InputError, "`#{placeholder.name}` has no columns. Write {{#{placeholder.name}}}." if !table && placeholder.field

        @columns[placeholder.name] |= [placeholder.field].compact
      end

      #: (String) -> void
      def check_variable(name)
        @secrets.add(ENV.fetch(name) { raise InputError, "the environment variable #{name} is not set. Export it first." })
      end

      #: (Node) -> bool
      def file?(node) = node.text.match?(/\.(csv|tsv|txt)\z/i)

      #: (String, Node) -> (Range[Integer] | Array[Scenario::Pool::value])
      def values(name, node)
        from, dots, to = node.text.match(RANGE)&.captures unless node.list?
        found = from ? Range.new(from.to_i, to.to_i, dots == "...") : listed(name, node).each { |value| guard(name, value) }
        found.size.to_i.positive? ? found : node.fail!("`#{name}` has no values. Give a range like 1..300, a list or a CSV file.")
      end

      #: (String, Node) -> Array[Scenario::Pool::value]
      def listed(name, node)
        wanted = @columns.fetch(name)
        return CsvTable.new(File.expand_path(node.text, File.dirname(node.path))).rows(wanted) if !node.list? && file?(node)

        node.items.map do |item|
          if item.plain? && item.text.match?(node.list? ? RANGE : /\A\d+\s*(-|to)\s*\d+\z/)
            item.fail!("is `#{item.text}` a range? Write one like 1..300, with no brackets, or put quotes round a single value.")
          end
          next item.text if wanted.empty? && !item.map?

          row = item.entries.to_h { |key, value| [Scenario::Template.key(key), value.text] }
          (wanted - row.keys).each { |missing| item.fail!("this row has no `#{missing}`. Add it.") }
          row
        end
      end

      #: (String, Scenario::Pool::value) -> void
      def guard(name, value)
        cells = value.is_a?(Hash) ? value : {nil => value.to_s} #: Hash[String?, String]
        cells.each do |field, cell|
          used_as_secret = @secret_uses.any? { |use| use.name == name && use.field == field }
          @secrets.add(cell) if used_as_secret || Secrets.name?(field || name)
        end
      end
    end
  end
end
