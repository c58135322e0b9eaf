# frozen_string_literal: true

# Runs those of the named Rake tasks that a Rails app has. The name of
# a task that loads a schema is followed by its files: `db:schema:load:queue|db/queue_schema.rb`.
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]
require "rake"

wanted = ARGV.slice!(0..-1).to_a
Rake.application.init("rails")
Rake.application.top_level_tasks.replace(["paceline"])
if File.exist?("Rakefile")
  load File.expand_path("Rakefile")
else
  require File.expand_path("config/application")
  ::Rails.application.load_tasks
end

# Rails 7.2's own task for one of several databases also purges that of the test environment.
load_schema = lambda do |name, files|
  Rake::Task["db:load_config"].invoke
  base = ActiveRecord::Base
  configs = base.configurations.configurations
  config = configs.find { |own| PacelineProbe::Databases.name(own) == name }
  config = config.config unless config.respond_to?(:configuration_hash)
  sql = (ActiveRecord.respond_to?(:schema_format) ? ActiveRecord : base).schema_format.to_s == "sql"
  file = files.find { |path| path.end_with?(".sql") == sql } || files.first
  base.establish_connection(config)
  format = file.end_with?(".sql") ? :sql : :ruby
  ActiveRecord::Tasks::DatabaseTasks.load_schema(config, format, File.expand_path(file))
  base.establish_connection
end

wanted.each do |entry|
  task, *files = entry.split("|")
  if files.any?
    load_schema.call(task.to_s.sub("db:schema:load:", ""), files)
  elsif Rake::Task.task_defined?(task)
    Rake::Task[task].invoke
  end
end
