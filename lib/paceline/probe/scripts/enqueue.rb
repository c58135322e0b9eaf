# frozen_string_literal: true

# The load generator of a drain. It loads the app, empties the queues that the scenario's jobs go
# to, and then enqueues jobs when Paceline asks.
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]

if File.exist?("config/environment.rb")
  require File.expand_path("config/environment")
else
  require "rack"
  Rack::Builder.parse_file("config.ru")
end
require_relative "../paceline_probe/enqueuer"

PacelineProbe::Enqueuer.start
sleep
