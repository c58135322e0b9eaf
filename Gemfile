# frozen_string_literal: true

source "https://rubygems.org"

gemspec

gem "ferrum"
gem "json_schemer"
gem "minitest", "~> 5.20"
gem "prop_check"
gem "rake"
gem "rspec", require: false

# The small Rack apps of the tests and benchmarks run on these.
gem "puma"
gem "rack"

group :lint, optional: true do
  gem "rbs-inline", require: false
  gem "standard", require: false
  gem "steep", require: false
end
