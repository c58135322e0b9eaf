# frozen_string_literal: true

# What bin/test runs: the named files and folders. The arguments from the first flag on are Minitest's.
paths = ARGV.shift(ARGV.index { |argument| argument.start_with?("-") } || ARGV.size)
abort "bin/test: name the files or folders to run before any flag." if paths.empty?
files = paths.flat_map do |path|
  found = File.directory?(path) ? Dir.glob("**/*_test.rb", base: path).map { |name| File.join(path, name) } : [path]
  (found.any? && File.file?(found.first)) ? found : abort("bin/test: there are no tests at #{path}.")
end

require "test_helper"

# CI has all that any test needs, so a skip there would hide a test that never runs.
module NoSkips
  def skip(reason = nil, *) = flunk("Skipped in CI: #{reason}")
end

Minitest::Test.prepend(NoSkips) unless ENV["CI"].to_s.empty?
files.each { |file| require File.expand_path(file) }
