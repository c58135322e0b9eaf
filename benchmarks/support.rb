# frozen_string_literal: true

ENV["BUNDLE_GEMFILE"] = File.expand_path("../Gemfile", __dir__)
require "bundler/setup"
require "etc"
require "fileutils"
require "json"
require "rbconfig"
require "tmpdir"
require_relative "../lib/paceline"

# What the benchmarks share.
module Benchmarks
  $stdout.sync = true

  ROOT = File.expand_path("..", __dir__)
  RELEASE = "0f88221"
  SHORT_ROUND = %w[--rounds 1 --warmup 1 --round-time 10ms].freeze
  FORUM = File.join(ROOT, "examples/forum")
  REDMINE = ["/usr/share/redmine", "--config", File.join(ROOT, "examples/redmine/paceline.yml")].freeze

  module_function

  # Runs the cases that the command line names, or all of them.
  def run(cases)
    unknown = ARGV - cases.keys
    abort "There is no case #{unknown.first}. Choose from: #{cases.keys.join(", ")}." if unknown.any?

    cases.slice(*(ARGV.empty? ? cases.keys : ARGV)).each { |name, work| puts "#{name}: #{work.call}" }
  end

  # The command that runs this checkout, or the latest release with this checkout's gems.
  def executable(release: false)
    return [RbConfig.ruby, File.join(ROOT, "bin/paceline")] unless release

    @release ||= Dir.mktmpdir.tap do |dir|
      at_exit { FileUtils.rm_rf(dir) }
      Paceline::Sandbox::Repository.new(ROOT).write_tree(RELEASE, "#{dir}/release")
    end
    [RbConfig.ruby, "-I#{@release}/release/lib", "#{@release}/release/exe/paceline"]
  end

  # Describes what the block gives here and, unless RELEASE=no, in the latest release.
  # The block is told which to run, and returns a result and its description.
  def beside_release
    now, text = yield false
    return text if ENV["RELEASE"] == "no"

    warn text
    before, old_text = yield true
    format("%s\n  release %s: %s\n  %.1f times as fast", text, RELEASE, old_text, before["seconds"] / now["seconds"])
  end

  # The JSON result of a real command, with the seconds that it took.
  def paceline(*arguments, prefix: [], release: false)
    Dir.mktmpdir do |dir|
      began = Paceline::Clock.now
      command = [*prefix, *executable(release: release), *arguments, "--format", "json", "--out", File.join(dir, "run")]
      output = IO.popen(command, &:read)
      abort "#{command.join(" ")} failed" unless $?.success?

      result = JSON.parse(output).merge("seconds" => Paceline::Clock.now - began)
      block_given? ? yield(result) : result
    end
  end

  # The arguments for an app, with a config that lets it write into the folder. Otherwise those files would be lost.
  def writing_to(dir, app)
    own = app.include?("--config") ? app[app.index("--config") + 1] : File.join(app.first, "paceline.yml")
    File.write("#{dir}/writing.yml", "extends: #{own.to_json}\nallow_writes: [#{dir.to_json}]\n")
    [*app - ["--config", own], "--config", "#{dir}/writing.yml"]
  end

  # Fills the folder with a forum that can be changed, and that uses this checkout's gems.
  def copy_forum(dir)
    FileUtils.cp_r("#{FORUM}/.", dir)
    File.write("#{dir}/.bundle/config", "BUNDLE_PATH: #{File.realpath("vendor/bundle", ROOT).to_json}\nBUNDLE_VERSION: system\n")
  end

  def comparison(result, metric = nil)
    result["comparisons"].find { |found| metric ? found["metric"] == metric && !found["endpoint"] : found["primary"] }
  end

  def describe(result, metric = nil)
    found = comparison(result, metric)
    change, low, high = found.values_at("change", "low", "high").map { |value| value ? format("%+.1f%%", value * 100) : "unbounded" }
    format("%s %s, %s (%s to %s), spread %.2f%%", found["metric"], found["outcome"], change, low, high, found["spread"] * 100)
  end

  def extent(result) = "#{result["rounds"]} rounds, #{result["seconds"].round} s"

  # Runs the block in a session on an app. Its run folder is temporary.
  def with_session(app, flags, &work)
    plan = Paceline::Plan::Experiment.new(app, flags)
    progress = Paceline::Experiment::Progress.new($stderr)
    Dir.mktmpdir do |dir|
      Paceline::Session.new(plan, out: File.join(dir, "run"), progress: progress).run(&work)
    end
  end

  # Prepares the variants of an app, for a benchmark that drives them itself.
  # Returns the block's value.
  def with_workshop(app, flags)
    value = nil
    with_session(app, flags) do |session|
      subjects = session.workshop.subjects
      subjects.each(&:prepare)
      value = yield session.workshop
    ensure
      subjects&.each(&:stop)
    end
    value
  end

  # Loads every core in bursts of random length while the block runs, for 30 minutes at most.
  def with_bursts
    burner = <<~RUBY
      now = -> { Process.clock_gettime(Process::CLOCK_MONOTONIC) }
      last = now.call + 1800
      while now.call < last
        stop = now.call + rand(0.2..1.5)
        nil while now.call < stop
        sleep rand(0.5..3.0)
      end
    RUBY
    pids = Array.new(Etc.nprocessors) { Process.spawn(RbConfig.ruby, "--disable-gems", "-e", burner) }
    yield
  ensure
    pids&.each { |pid| Process.kill("KILL", pid) && Process.wait(pid) }
  end
end
