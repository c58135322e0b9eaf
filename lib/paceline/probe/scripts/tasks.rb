# frozen_string_literal: true

# Runs those of the named Rake tasks that a Rails app has. `a|b` is the first
# of the two that exists.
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

wanted.each do |choices|
  task = choices.split("|").find { |name| Rake::Task.task_defined?(name) }
  Rake::Task[task].invoke if task
end
