# frozen_string_literal: true

module Paceline
  module Scenario
    # Replaces a form's default values with those of a step. The order matters: Rails reads
    # `lines[][sku]` and `lines[][count]` as rows, and starts a new row when a name repeats.
    class FieldMerge
      # @rbs @defaults: FormData::entries
      # @rbs @partly_changed_tables: Array[String]
      # @rbs @unplaced: Hash[String, FormData::entries]
      # @rbs @changes: FormData::entries

      # The table that a field belongs to, such as `lines[]` for `lines[][sku]`.
      #
      #: (String) -> String?
      def self.table(name) = name[/\A(.*?\[\])./m, 1]

      #: (FormData::entries, FormData::entries) -> void
      def initialize(defaults, changes)
        @defaults = defaults
        @changes = changes
        untouched = defaults.map(&:first) - changes.map(&:first)
        @partly_changed_tables = untouched.filter_map { |name| FieldMerge.table(name) }
        @unplaced = changes.group_by { |name, _| slot(name) }
      end

      # Fields that the form does not have come last, in the step's order.
      #
      #: () -> FormData::entries
      def to_a
        placed = @defaults.flat_map { |field| replace(field) }
        placed + @changes.select { |change| unplaced?(change) }
      end

      private

      #: (FormData::entry) -> bool
      def unplaced?(change)
        @unplaced.fetch(slot(change.first)).any? { |other| other.equal?(change) }
      end

      # Rows that are given with all their columns replace the form's rows together.
      #
      #: (String) -> String
      def slot(name) = column?(name) ? name : FieldMerge.table(name) || name

      # The values of a single column go to the form's rows in turn.
      #
      #: (String) -> bool
      def column?(name) = @partly_changed_tables.any? { |table| name.start_with?(table) }

      #: (FormData::entry) -> FormData::entries
      def replace(field)
        name = field.first
        unplaced = @unplaced[slot(name)]
        return [field] unless unplaced

        column?(name) ? [unplaced.shift || field] : unplaced.shift(unplaced.size)
      end
    end
  end
end
