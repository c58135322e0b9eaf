# frozen_string_literal: true

module PacelineProbe
  module Rows
    # What the app's models know of the tables, and the database does not.
    class Models
      # @rbs @by_table: Hash[String, Array[untyped]]

      #: () -> void
      def initialize
        concrete = ActiveRecord::Base.descendants.reject(&:abstract_class?)
        @by_table = concrete.group_by { |model| table_of(model).to_s }
      end

      # An association may name a class that is gone. It is then of no use to the app either.
      #
      #: (Table, *Symbol) { (untyped) -> void } -> void
      def each_association(table, *macros)
        all = of(table).flat_map(&:reflect_on_all_associations).uniq
        all.each do |association|
          next if !macros.include?(association.macro) || association.options[:through]

          begin
            yield association
          rescue NameError, ArgumentError, ActiveRecord::ActiveRecordError
            next
          end
        end
      end

      # The table of a model, or of a model's name.
      #
      #: (untyped) -> String?
      def table_of(model)
        model = model.safe_constantize if model.is_a?(String)
        model.table_name.to_s.sub(/\Apublic\./, "") if model.respond_to?(:table_name)
      rescue NameError
        nil
      end

      # For each validation of uniqueness: its columns, and whether it always applies.
      #
      #: (Table) -> Array[[Array[String], bool]]
      def unique(table)
        of(table).flat_map do |model|
          model.validators.grep(ActiveRecord::Validations::UniquenessValidator).flat_map do |check|
            always = (check.options.keys & [:if, :unless, :on, :conditions]).empty?
            check.attributes.map do |name|
              [[name, *check.options[:scope]].flat_map { |part| columns(model, part) }, always]
            end
          end
        end.uniq
      end

      # The columns in which the app could not read a made-up value.
      #
      #: (Table) -> Array[String]
      def closed(table)
        of(table).flat_map do |model|
          listed = model.validators.grep(ActiveModel::Validations::InclusionValidator)
          encrypted = (model.encrypted_attributes if model.respond_to?(:encrypted_attributes))
          [model.inheritance_column, *model.defined_enums.keys, *encrypted.to_a] +
            listed.flat_map(&:attributes)
        end.map(&:to_s)
      end

      private

      #: (Table) -> Array[untyped]
      def of(table)
        @by_table.fetch(table.name, [])
      end

      #: (untyped, untyped) -> Array[String]
      def columns(model, name)
        association = model.reflect_on_association(name)
        return [model.attribute_aliases.fetch(name.to_s, name.to_s)] unless association

        keys = Array(association.foreign_key) #: Array[String | Symbol]
        keys.map(&:to_s)
      end
    end
  end
end
