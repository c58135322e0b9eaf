# frozen_string_literal: true

# Turns Ruby's warnings about our own code into failures, and leaves those about other gems alone.
module FatalWarnings
  LIB = File.expand_path("../lib", __dir__)

  def warn(message, **)
    message.start_with?(LIB) ? raise(message) : super
  end
end

Warning.extend(FatalWarnings)
Warning[:deprecated] = true
$VERBOSE = true
$LOAD_PATH.unshift(FatalWarnings::LIB, __dir__)

# No test leaves a prepared app in the developer's own cache.
ENV["PACELINE_CACHE_SIZE"] = "0"

require "fileutils"
require "tmpdir"
require "minitest/autorun"
require "paceline"

# Gives each test a folder of its own, which is removed when the test ends.
module TempFolder
  def tmp
    @tmp ||= File.realpath(Dir.mktmpdir("paceline-test"))
  end

  # Writes a file below the test's folder, and returns its full path.
  def write(name, content = "")
    File.expand_path(name, tmp).tap do |path|
      FileUtils.mkdir_p(File.dirname(path))
      File.binwrite(path, content)
    end
  end

  def after_teardown
    return unless @tmp

    FileUtils.chmod_R("u+rwX", @tmp, force: true)
    FileUtils.remove_entry(@tmp)
  ensure
    super
  end
end

Minitest::Test.include(TempFolder)
