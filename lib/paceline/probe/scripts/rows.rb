# frozen_string_literal: true

# Multiplies the rows of a template's databases. The arguments are pairs of a table and its factor,
# and an empty name stands for all tables. docs/production.md says what the new rows look like.
factors = ARGV.slice!(0..-1).to_a.each_slice(2).map { |pair| [pair.fetch(0), pair.fetch(1).to_i] }
require File.expand_path("config/environment")
require_relative "rows/multiplier"
::Rails.application.eager_load! unless ::Rails.application.config.eager_load

# Only the copies are connected to, whatever the app's models are connected to.
configs = ActiveRecord::Base.configurations.configurations
copies = PacelineProbe::SETTINGS["databases"].map do |plan|
  config = configs.find { |own| PacelineProbe::Databases.name(own) == plan["name"] }
  PacelineProbe::Databases.values(config)
end
writers = copies.reject { |settings| settings[:replica] }.uniq { |settings| settings[:database] }
connections = writers.each_with_index.map do |settings, index|
  base = Object.const_set(:"PacelineRows#{index}", Class.new(ActiveRecord::Base)) #: untyped
  base.abstract_class = true
  base.establish_connection(settings)
  base.connection_pool.checkout
end

begin
  room_mb = PacelineProbe::SETTINGS["room_mb"]
  counts = PacelineProbe::Rows::Multiplier.new(connections, factors.to_h, room_mb).run
  PacelineProbe.publish("rows", counts)
rescue PacelineProbe::Rows::Problem => problem
  PacelineProbe.publish("problem", problem.to_h)
  exit 1
end
