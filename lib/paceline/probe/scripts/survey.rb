# frozen_string_literal: true

# Reports an app's databases. It loads the app's configuration, but runs no
# initializer, so that nothing has connected yet.
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]

survey = {"databases" => []} #: Hash[String, untyped]

if File.exist?("config/application.rb")
  PacelineProbe::Databases.surveying = true
  require File.expand_path("config/application")
end

if (app = PacelineProbe::RailsApp.application)
  survey["rails"] = ::Rails.version.to_s
  pipelines = %w[Propshaft Sprockets::Railtie Webpacker Shakapacker ViteRuby]
  survey["assets"] = pipelines.any? { |name| Object.const_defined?(name) }
  if defined?(ActiveRecord::Railtie)
    require "active_record/database_configurations"
    files = app.config.paths["config/database"].existent
    written = files.empty? ? {} : app.config.database_configuration #: Hash[String, untyped]
    configs = ActiveRecord::DatabaseConfigurations.new(written).configurations
    survey["databases"] = configs.map do |config|
      values = PacelineProbe::Databases.values(config).map { |key, value| [key.to_s, value] }.to_h
      plain = values.select { |_, value| value }.transform_values(&:to_s)
      {"env" => config.env_name, "name" => PacelineProbe::Databases.name(config), "values" => plain}
    end
  end
end

PacelineProbe.publish("survey", survey)
