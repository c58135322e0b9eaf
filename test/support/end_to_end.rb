# frozen_string_literal: true

require "test_helper"
require "bundler"
require_relative "execution"
require_relative "rack_apps"
require_relative "systems"
require_relative "traces"

Minitest.parallel_executor = Minitest::Parallel::Executor.new(3)

# A test that starts the real executable. Three run at a time, each in a folder of its own.
class EndToEnd < Minitest::Test
  include RackApps
  include Systems
  include Traces

  ROOT = File.expand_path("../..", __dir__)
  CACHE = File.join(ROOT, "tmp/cache")
  SHORT = {"--rounds" => "1", "--round-time" => "0.2s", "--warmup" => "5"}.freeze
  # Nothing else gets through, so that no test can reach a database that the developer's shell names.
  INHERITED = /\A(PATH|HOME|LANG|LC_\w+|GEM_\w+|BUNDLE_(?!GEMFILE|WITH)\w+|SSL_CERT_\w+|\w+_proxy|RBENV_ROOT|ASDF_\w+|MISE_\w+)\z/i

  parallelize_me!

  # Runs Paceline to its end, and checks its exit status, that it shows no backtrace, and that it left nothing.
  def paceline(*arguments, status: 0, **options)
    start(*arguments, **options).tap do |run|
      assert_equal status, run.status, run.to_s
      refute_match(%r{lib/paceline/(?!probe).*\.rb:\d+:in }, run.err)
      assert_nothing_left
    end
  end

  # These two run one short round and print JSON, unless the arguments say otherwise.
  # The counts cost a boot of each variant, so a test that wants them gives --counts.
  def compare(*arguments, **options)
    paceline("compare", *short(arguments), *("--no-counts" unless arguments.include?("--counts")), **options)
  end

  def bench(*arguments, **options) = paceline("bench", *short(arguments), **options)

  def check(*arguments, **options) = paceline("check", *arguments, **options)

  # Starts Paceline and returns at once. `under` is a command that starts it in turn.
  def start(*arguments, root: ROOT, under: [], **options)
    execute(*under, RbConfig.ruby, File.join(root, "bin/paceline"), *arguments, **options)
  end

  # Starts any program. A variable that is nil in `env` is unset.
  def execute(*command, env: {}, **options)
    stem = File.join(tmp, "output-#{executions.size}")
    Execution.new(environment.merge(env).compact, command.map(&:to_s), stem, chdir: tmp, **options).tap { executions << _1 }
  end

  # Runs any program, which must succeed, and gives its output.
  def execute!(...) = execute(...).tap { |run| assert_equal 0, run.status, run.to_s }.out

  def short(arguments)
    defaults = SHORT.merge("--format" => "json").except(*arguments)
    arguments + (arguments.include?("--budget") ? defaults.except("--rounds") : defaults).to_a.flatten
  end

  # Paceline's TMPDIR.
  def scratch = (@scratch ||= File.join(tmp, "scratch").tap { |dir| FileUtils.mkdir_p(dir) })

  # A folder that a confined app can really write to, as it is among Paceline's package caches.
  def open_folder
    @open_folder ||= File.join(CACHE, "paceline/packages/tests", File.basename(tmp)).tap { |dir| FileUtils.mkdir_p(dir) }
  end

  def before_teardown
    executions.select(&:running?).each { |run| run.signal("KILL") }
    Execution.await("the test's processes to end") { processes.tap { Paceline::Sandbox::Watchdog.signal("KILL", _1) }.empty? }
    FileUtils.rm_rf(@open_folder) if @open_folder
    super
  end

  private

  def executions = (@executions ||= [])

  def environment
    own = {"XDG_CACHE_HOME" => CACHE, "TMPDIR" => scratch, "JOURNAL" => journal_path, "GEM_PATH" => Bundler.bundle_path.to_s}
    # Each test has an app and variables of its own, so tracing its steps would only cost time.
    own["PACELINE_CACHE_SIZE"] = "0"
    Bundler.original_env.select { |name, _| name.match?(INHERITED) }.merge(own)
  end
end
