# frozen_string_literal: true

# Undoes those of a folder's migrations that the database has had, newest first.
require File.expand_path("config/environment")

folder = ARGV.fetch(0)
kind = ActiveRecord::MigrationContext
needs_table = kind.instance_method(:initialize).arity == 2
context = needs_table ? kind.new(folder, ActiveRecord::SchemaMigration) : kind.new(folder)
applied = context.migrations.map(&:version) & context.get_all_versions
applied.sort.reverse_each { |version| context.run(:down, version) }
