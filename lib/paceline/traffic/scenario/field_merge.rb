# frozen_string_literal: true

module Paceline
  module Scenario
    # Puts a step's values in the place of a form's own. The place matters: Rails reads
    # `lines[][sku]` and `lines[][count]` as rows, and starts a new row when a name comes again.
    class FieldMerge
      # @rbs @defaults: Array[[String, String]]
      # @rbs @partial: Array[String]
      # @rbs @waiting: Hash[String, Array[[String, String]]]
      # @rbs @changes: Array[[String, String]]

      # The list that a field is a cell of, as `lines[]` for `lines[][sku]`.
      #
      #: (String) -> String?
      def self.table(name) = name[/\A(.*?\[\])./m, 1]

      #: (Array[[String, String]], Array[[String, String]]) -> void
      def initialize(defaults, changes)
        @defaults = defaults
        @changes = changes
        untouched = defaults.map(&:first) - changes.map(&:first)
        @partial = untouched.filter_map { |name| FieldMerge.table(name) }
        @waiting = changes.group_by { |name, _| slot(name) }
      end

      # What the form has no place for comes last, in the step's order.
      #
      #: () -> Array[[String, String]]
      def to_a
        placed = @defaults.flat_map { |field| replace(field) }
        placed + @changes.select { |change| @waiting.fetch(slot(change.first)).any? { |left| left.equal?(change) } }
      end

      private

      # Rows that are given with all their columns replace the form's rows together.
      #
      #: (String) -> String
      def slot(name) = column?(name) ? name : FieldMerge.table(name) || name

      # The values of a single column go to the form's rows in turn.
      #
      #: (String) -> bool
      def column?(name) = @partial.any? { |table| name.start_with?(table) }

      #: ([String, String]) -> Array[[String, String]]
      def replace(field)
        name = field.first
        waiting = @waiting[slot(name)] or return [field]

        column?(name) ? [waiting.shift || field] : waiting.shift(waiting.size)
      end
    end
  end
end
