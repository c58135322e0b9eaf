# frozen_string_literal: true

# Copies every row of the template's databases into those of another engine, which
# have their schema already. Active Record converts the values.
require File.expand_path("config/environment")
require_relative "foreign_keys"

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

# One engine's JSON column is another's text.
convert = lambda do |value, from, to|
  from_json, to_json = [from, to].map { |column| column.type.to_s.start_with?("json") }
  next value if value.nil? || from_json == to_json

  from_json ? value.to_json : ActiveRecord::Type::Json.new.deserialize(value)
end

copy = lambda do |from, to|
  to.delete_all
  columns = to.columns.reject { |column| column.respond_to?(:virtual?) && column.virtual? }
    .select { |column| from.columns_hash.key?(column.name) }
  keyed = from.primary_key.is_a?(String)
  batches = keyed ? from.find_in_batches(batch_size: 500) : from.all.each_slice(500)
  batches.each do |records|
    rows = records.map do |record|
      columns.map do |column|
        name = column.name
        [name, convert.call(record[name], from.columns_hash[name], column)]
      end.to_h
    end
    to.insert_all!(rows)
  end
end

PacelineProbe::SETTINGS["sources"].each_with_index do |plan, index|
  configs = ActiveRecord::Base.configurations.configurations
  config = configs.find { |own| PacelineProbe::Databases.name(own) == plan["name"] }
  settings = PacelineProbe::Databases.values(config)
  next if settings[:replica]

  source = connected.call(:"PacelineSource#{index}", plan["settings"])
  target = connected.call(:"PacelineTarget#{index}", settings)
  tables = source.connection_pool.with_connection(&:tables)
  tables -= %w[schema_migrations ar_internal_metadata paceline_mark]
  target.connection_pool.with_connection do |connection|
    missing = tables - connection.tables
    if missing.any?
      abort "The schema has no table #{missing.first}, and the data has. " \
        "Bring db/schema.rb up to date."
    end

    PacelineProbe::ForeignKeys.without(connection) do
      tables.each { |table| copy.call(model.call(source, table), model.call(target, table)) }
    end
    next unless connection.respond_to?(:reset_pk_sequence!)

    tables.each { |table| connection.reset_pk_sequence!(table) }
  end
end
