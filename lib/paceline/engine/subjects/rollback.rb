# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # Undoes, in a template's copy of the data, the migrations that only other
    # checkouts have. Otherwise both sides of a comparison would get the new index.
    class Rollback
      # @rbs @template: AppTemplate
      # @rbs @checkouts: Array[String]

      #: (AppTemplate, Array[String]) -> void
      def initialize(template, checkouts)
        @template = template
        @checkouts = checkouts
      end

      #: () -> void
      def run
        files = foreign_migrations
        return if files.empty?

        folder = "#{@template.box.dir}.migrations"
        FileUtils.mkdir_p(folder)
        FileUtils.cp(files, folder)
        step = "Rolling back migrations that #{@template.launch.label} lacks"
        @template.inquire(step, "rollback", folder)
      rescue Error => error
        raise Error.new("#{error.message}\nIt cannot be measured on a schema that is ahead of it.",
          code: :database_failed,
          remedy: "Make those migrations reversible, " \
            "or run from a checkout whose database does not have them.")
      end

      private

      # Migrations older than all of the checkout's own were squashed into its
      # schema, and are not missing from it.
      #
      #: () -> Array[String]
      def foreign_migrations
        own = migrations(@template.launch.dir)
        squashed = own.keys.min || schema_version
        others = @checkouts.reduce(own) { |all, dir| migrations(dir).merge(all) }
        others.select { |version, _| version > squashed && !own.key?(version) }.values
      end

      #: (String) -> Hash[Integer, String]
      def migrations(dir)
        paths = Dir.glob("db/migrate/**/[0-9]*_*.rb", base: dir)
        paths.to_h { |path| [File.basename(path).to_i, File.join(dir, path)] }
      end

      #: () -> Integer
      def schema_version
        schema = TextFile.peek(File.join(@template.launch.dir, "db/schema.rb"))
        schema[/define\(version: ([\d_]+)/, 1].to_i
      end
    end
  end
end
