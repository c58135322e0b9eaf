# frozen_string_literal: true

require "support/soaks"

# These install gems from the network for each Ruby, the first time.
class MemoryAppsTest < EndToEnd
  include Soaks

  RUBIES = ENV.fetch("PACELINE_RUBIES", "/opt/rubies")

  def test_a_leak_in_c_is_told_from_one_in_the_ruby_heap
    memory = leaky("c", "--path", "/other", "--set", "env.BYTES=100000", "--set", "ruby=#{RUBIES}/3.3")

    assert_equal ["leak", "native", "GET /grow", []], memory.values_at("diagnosis", "where", "endpoint", "lines"), memory.to_s
    assert_in_epsilon 50_000, memory["bytes_per_request"], 0.25
  end

  def test_a_leak_is_found_in_the_workers_of_the_newest_ruby
    memory = leaky("ruby", "--set", "env.BYTES=100000", "--set", "ruby=#{RUBIES}/4.0", "--set", "workers=2", "--set", "allocator=jemalloc")

    assert_equal %w[leak ruby], memory.values_at("diagnosis", "where"), memory.to_s
    assert_equal line_of(LEAKY, "kept <<"), memory.dig("lines", 0, "line")
    assert_equal [40, 80, 160, 320, 640], memory.dig("breakdown", "pools").map { |pool| pool["slot_size"] }
    refute_nil memory.dig("breakdown", "malloc_free_mb")
  end

  def test_a_cache_that_fills_is_no_leak
    memory = leaky("cache", "--set", "env.BYTES=100000", "--set", "env.ENTRIES=250")

    assert_includes %w[warming undecided], memory["diagnosis"]
    assert_operator memory.dig("growth", "ruby", "bytes"), :>, 4 << 20
  end

  def test_an_interrupt_keeps_the_readings
    run = start("memory", rack_app, "--warmup", "5", "--format", "json")
    Execution.await("a first reading") { run.err.include?("Soaking") }
    run.signal("INT")

    assert_equal [130, "undecided"], [run.status, run.json.dig("memory", "diagnosis")]
    assert_operator run.json.dig("memory", "breakdown", "total_mb"), :>, 1
    assert_includes run.warnings, "stopped_early"
  end

  def test_gc_off_collects_at_its_cap_and_says_so
    app = rack_app(<<~RUBY)
      before = GC.count
      50.times { ("x" * 5_000_000).then { sleep 0.02 } if GC.count == before } if count == 1
      sleep 0.02 while count == 1 && GC.count == before
    RUBY

    assert_match(/cap of 100 MB/, bench(app, "--set", "gc=off:100MB").warnings["gc_capped"])
  end

  def test_every_ruby_accepts_each_variable_of_its_own_dump
    [RbConfig.ruby, *%w[3.3 3.4 4.0].map { |version| "#{RUBIES}/#{version}/bin/ruby" }].each do |ruby|
      script = 'kept = Array.new(200_000) { |size| "x" * (size % 600) }; EnvMem.dump_to_file("dump")'
      execute!(ruby, "-I#{ROOT}/lib", "-renv_mem", "-e", script)
      variables = execute!(RbConfig.ruby, "#{ROOT}/exe/env_mem", "dump").scan(/^export (\w+)=(\d+)$/).to_h
      read = execute(ruby, "-w", "-e", "", env: variables).tap(&:status).err

      assert_operator variables.size, :>=, 3
      assert_equal variables, read.scan(/^(\w+)=(\d+) \(default value/).to_h
    end
  end

  private

  def leaky(keep, *arguments) = soak(LEAKY, "--set", "env.KEEP=#{keep}", "--path", "/grow", *arguments).json["memory"]

  def environment = super.except("GEM_PATH")
end
