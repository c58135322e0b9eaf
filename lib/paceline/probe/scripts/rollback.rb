# frozen_string_literal: true

# Undoes those of a folder's migrations that the database has had, newest first.
require File.expand_path("config/environment")

folder = ARGV.fetch(0)
kind = ActiveRecord::MigrationContext
context = (kind.instance_method(:initialize).arity == 2) ? kind.new(folder, ActiveRecord::SchemaMigration) : kind.new(folder)
(context.migrations.map(&:version) & context.get_all_versions).sort.reverse_each { |version| context.run(:down, version) }
