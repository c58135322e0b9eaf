# frozen_string_literal: true

# Runs a gem's executable from the app's bundle: serve.rb GEM [ARGUMENTS].
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]

name = ARGV.shift.to_s
$0 = Gem.activate_bin_path(name, name)
load $0
