# frozen_string_literal: true

# Copies every row of the template's databases into those of another engine, which
# have their schema already. Active Record converts the values.
require File.expand_path("config/environment")

connected = lambda do |name, settings|
  base = Object.const_set(name, Class.new(ActiveRecord::Base)) #: untyped
  base.abstract_class = true
  base.establish_connection(settings)
  base
end

model = lambda do |base, table|
  made = base.const_set(:"Table#{table.unpack1("H*")}", Class.new(base)) #: untyped
  made.table_name = table
  made.inheritance_column = nil
  made
end

# Only a superuser may switch PostgreSQL's foreign keys off, so they are dropped and put back.
without_foreign_keys = lambda do |connection, work|
  next connection.disable_referential_integrity(&work) unless connection.respond_to?(:reset_pk_sequence!)

  keys = connection.select_rows("SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) " \
    "FROM pg_constraint WHERE contype = 'f' AND conparentid = 0")
  keys.each { |table, name, _| connection.execute("ALTER TABLE #{table} DROP CONSTRAINT #{name}") }
  work.call
  keys.each { |table, name, definition| connection.execute("ALTER TABLE #{table} ADD CONSTRAINT #{name} #{definition}") }
end

# One engine's JSON column is another's text.
convert = lambda do |value, from, to|
  next value if value.nil? || [from, to].count { |column| column.type.to_s.start_with?("json") } != 1

  from.type.to_s.start_with?("json") ? value.to_json : ActiveRecord::Type::Json.new.deserialize(value)
end

copy = lambda do |from, to|
  to.delete_all
  columns = to.columns.reject { |column| column.respond_to?(:virtual?) && column.virtual? }
    .select { |column| from.columns_hash.key?(column.name) }
  batches = from.primary_key.is_a?(String) ? from.find_in_batches(batch_size: 500) : from.all.each_slice(500)
  batches.each do |records|
    to.insert_all!(records.map do |record|
      columns.map { |column| [column.name, convert.call(record[column.name], from.columns_hash[column.name], column)] }.to_h
    end)
  end
end

PacelineProbe::SETTINGS["sources"].each_with_index do |plan, index|
  config = ActiveRecord::Base.configurations.configurations.find { |own| PacelineProbe::Databases.name(own) == plan["name"] }
  settings = PacelineProbe::Databases.values(config)
  next if settings[:replica]

  source = connected.call(:"PacelineSource#{index}", plan["settings"])
  target = connected.call(:"PacelineTarget#{index}", settings)
  tables = source.connection_pool.with_connection(&:tables) - %w[schema_migrations ar_internal_metadata paceline_mark]
  target.connection_pool.with_connection do |connection|
    missing = tables - connection.tables
    abort "The schema has no table #{missing.first}, and the data has. Bring db/schema.rb up to date." if missing.any?

    work = proc { tables.each { |table| copy.call(model.call(source, table), model.call(target, table)) } }
    without_foreign_keys.call(connection, work)
    tables.each { |table| connection.reset_pk_sequence!(table) } if connection.respond_to?(:reset_pk_sequence!)
  end
end
