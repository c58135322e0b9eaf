# frozen_string_literal: true

# Reports a Rails app's routes, values for their parameters, and the accounts that can be signed
# in without a password. The arguments are the number of records for each route, and then the
# models in which the app looks up its current user.
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]
%w[account records table].each { |part| require_relative "routes/#{part}" }

rails = File.exist?("config/application.rb") && File.exist?("config/environment.rb")
require File.expand_path("config/environment") if rails

facts = {"routes" => [], "accounts" => []} #: Hash[String, untyped]
if (app = PacelineProbe::RailsApp.application)
  app.reload_routes_unless_loaded if app.respond_to?(:reload_routes_unless_loaded)
  accounts = PacelineProbe::Account.known + PacelineProbe::Account.looked_up(ARGV.drop(1))
  facts["accounts"] = accounts.map(&:to_h)
  records = PacelineProbe::Records.new(accounts.first&.record, ARGV.fetch(0).to_i)
  facts["routes"] = PacelineProbe::RouteTable.new(records).read(app.routes, "")
end

PacelineProbe.publish("routes", facts)
