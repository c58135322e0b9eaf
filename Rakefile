# frozen_string_literal: true

require "bundler/gem_tasks"

desc "Run the quick tests"
task(:test) { Bundler.with_original_env { sh "bin/test" } }

desc "Run the quick and the slow tests"
task("test:all") { Bundler.with_original_env { sh "bin/test", "--slow" } }

desc "Check the style and the types"
task(:lint) { Bundler.with_original_env { sh "bin/lint" } }

task default: :test
