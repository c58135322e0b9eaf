# frozen_string_literal: true

require "digest"

module Paceline
  module Fix
    module Writers
      # Writes the migration that gives a table its indexes, and the same change to db/schema.rb.
      class Index
        SCHEMA = "db/schema.rb"

        # The most that all engines take, with room for Rails' temporary prefix.
        LONGEST_NAME = 62

        # @rbs @table: String
        # @rbs @indexes: Array[Array[String]]
        # @rbs @schema: Source?

        # The number of the migration that follows those with these numbers.
        #
        #: (Array[String], Time) -> String
        def self.next_version(versions, now)
          last = versions.max_by(&:to_i).to_s
          return last.succ if versions.any? && last.size < 14

          [now.utc.strftime("%Y%m%d%H%M%S").to_i, last.to_i + 1].max.to_s
        end

        # Each index is a list of columns. One that another begins with is left out.
        #
        #: (String, Array[Array[String]], Source?) -> void
        def initialize(table, indexes, schema)
          @table = table
          @indexes = indexes.uniq.reject do |own|
            indexes.any? { |other| other.size > own.size && other.first(own.size) == own }
          end
          @schema = schema
          return if [table, *indexes.flatten].all?(/\A[a-z_][a-z\d_]*\z/i)

          raise Unsafe, "The table or a column has a name that needs quoting."
        end

        #: () -> String
        def title
          "Add an index on #{@indexes.map { |own| "#{@table}(#{own.join(", ")})" }.join(" and ")}"
        end

        # `rails` is a version such as "7.2", and `latest` is the text of the newest migration.
        # A `concurrent` index does not block writes while PostgreSQL builds it.
        #
        #: (version: String, rails: String, concurrent: bool, latest: String) -> Array[Edit]
        def edits(version:, rails:, concurrent:, latest:)
          title = ["add_index_to", @table, "on", *@indexes.flatten.uniq].join("_").downcase
          words = title.scan(/[a-z\d]+/) #: Array[String]
          file = Source.new("db/migrate/#{version}_#{words.join("_")}.rb", nil)
          lines = [
            *(["# frozen_string_literal: true", ""] if latest.start_with?("# frozen_string")),
            "class #{words.map(&:capitalize).join} < ActiveRecord::Migration[#{rails}]",
            *(["  disable_ddl_transaction!", ""] if concurrent),
            "  def change", *@indexes.map { |own| "    #{add_index(own, concurrent)}" }, "  end",
            "end", ""
          ]
          [file.insert(0, lines.join("\n")), *schema_edits(version)]
        end

        private

        #: (Array[String], bool) -> String
        def add_index(columns, concurrent)
          list = columns.one? ? ":#{columns.first}" : "[#{columns.map { ":#{_1}" }.join(", ")}]"
          own_name = "name: #{name(columns).inspect}" if name(columns) != usual_name(columns)
          ["add_index :#{@table}", list, own_name, ("algorithm: :concurrently" if concurrent)]
            .compact.join(", ")
        end

        #: (Array[String]) -> String
        def usual_name(columns) = "index_#{@table}_on_#{columns.join("_and_")}"

        # A partial index may have the usual name.
        #
        #: (Array[String]) -> String
        def name(columns)
          usual = usual_name(columns)
          return usual if usual.size <= LONGEST_NAME && !@schema&.text&.match?(/\b#{usual}\b/)

          "#{usual[0, LONGEST_NAME - 9]}_#{Digest::SHA256.hexdigest(usual)[0, 8]}"
        end

        #: (String) -> Array[Edit]
        def schema_edits(version)
          schema = @schema
          return [] unless schema

          table = schema.calls.find do |call|
            name = call.arguments&.arguments&.first if call.name == :create_table
            name.respond_to?(:unescaped) && name.unescaped == @table && call.block&.body
          end
          raise Unsafe, "#{schema.path} does not have the table #{@table}." unless table

          lines = @indexes.map { |columns| index_line(schema, table.block, columns) }
          [*version_edit(schema, version), *lines]
        end

        # Rails dumps a table's indexes in the order of their text, after its columns.
        #
        #: (Source, Source::node, Array[String]) -> Edit
        def index_line(schema, block, columns)
          code = "t.index #{columns.inspect}, name: #{name(columns).inspect}"
          rows = block.body.body
          later = rows.find do |row|
            text = schema.code(row)
            text.start_with?("t.index") ? text > code : text.match?(/\At\.\w+_constraint/)
          end
          offset = schema.line_start((later || block.closing_loc).start_offset)
          schema.insert(offset, "#{schema.indentation(rows.first.start_offset)}#{code}\n")
        end

        #: (Source, String) -> Array[Edit]
        def version_edit(schema, version)
          pair = schema.nodes.find do |node|
            node.type == :assoc_node && schema.code(node.key).delete(":") == "version"
          end
          return [] unless pair

          number = version.sub(/\A(\d{4})(\d\d)(\d\d)(\d{6})\z/, '\1_\2_\3_\4').sub(/\A0+/, "")
          [schema.replace(pair.value.start_offset, pair.value.end_offset, number)]
        end
      end
    end
  end
end
