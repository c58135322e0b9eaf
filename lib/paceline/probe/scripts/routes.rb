# frozen_string_literal: true

# Reports a Rails app's GET routes, values for their parameters, and an account
# that can be signed in without its password.
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]
%w[account records table].each { |part| require_relative "routes/#{part}" }

require File.expand_path("config/environment") if File.exist?("config/application.rb") && File.exist?("config/environment.rb")

facts = {"routes" => []} #: Hash[String, untyped]
if (app = PacelineProbe::RailsApp.application)
  app.reload_routes_unless_loaded if app.respond_to?(:reload_routes_unless_loaded)
  account = PacelineProbe::Account.find
  facts["account"] = account && PacelineProbe::Account.code(account)
  facts["routes"] = PacelineProbe::RouteTable.new(PacelineProbe::Records.new(account, ARGV.fetch(0).to_i)).read(app.routes, "")
end

PacelineProbe.publish("routes", facts)
