# frozen_string_literal: true

require "digest/sha2"

# Finds what a run has changed or left behind.
module Traces
  # The name, mode, time and content of everything in the folders.
  def fingerprint(*folders)
    paths = folders.flat_map { |folder| Dir.glob("**/*", File::FNM_DOTMATCH, base: folder).map { File.join(folder, _1) } }
    paths.to_h do |path|
      stat = File.lstat(path)
      content = stat.file? ? Digest::SHA256.file(path).hexdigest : (File.readlink(path) if stat.symlink?)
      [path, [stat.mode, stat.mtime, content]]
    end
  end

  def assert_unchanged(*folders)
    before = fingerprint(*folders)
    refute_empty before
    yield.tap do
      after = fingerprint(*folders)
      assert_empty (before.keys | after.keys).reject { |path| before[path] == after[path] }, "These have changed"
    end
  end

  # The processes that work in this test's scratch folder or name it. Only this test can have started them.
  def processes
    Dir.glob("[0-9]*", base: "/proc").map(&:to_i).select do |pid|
      (File.readlink("/proc/#{pid}/cwd").b + File.binread("/proc/#{pid}/cmdline")).include?("#{scratch}/".b)
    rescue SystemCallError
      false
    end
  end

  def assert_nothing_left
    assert_empty processes, "Processes are left"
    assert_empty Dir.glob("paceline-*", base: scratch), "Temporary folders are left"
  end

  def refute_stored(folder, *secrets)
    files = Dir.glob("**/*", base: folder).map { |name| File.join(folder, name) }.select { |path| File.file?(path) }
    refute_empty files
    files.product(secrets) { |path, secret| refute File.binread(path).include?(secret.b), "#{path} holds #{secret}" }
  end
end
