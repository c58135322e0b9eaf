# frozen_string_literal: true

require "support/end_to_end"

class KnobsTest < EndToEnd
  def test_jit_wins_over_the_environment_in_every_worker
    skip "This Ruby has no YJIT" unless defined?(RubyVM::YJIT)
    app = rack_app('note ENV["NAME"], RubyVM::YJIT.enabled?; "ok"')
    variants = %w[--variant off:jit=off,env.NAME=off --variant on:jit=yjit,env.NAME=on]
    run = compare(app, *variants, "--set", "workers=2", env: {"RUBY_YJIT_ENABLE" => "1"})

    assert_equal %w[off yjit], run.variants("observed", "jit")
    assert_equal [%w[off false], %w[on true]], journal.uniq.sort
  end

  def test_each_allocator_is_loaded
    names = %w[glibc jemalloc tcmalloc mimalloc]
    app = rack_app(boot: 'note File.read("/proc/self/maps")[/lib(jemalloc|tcmalloc|mimalloc)/, 1] || "glibc", ENV["LD_PRELOAD"].to_s[/so\.\d\z/] || "none"')

    assert_equal names, compare(app, "--vary", "allocator=#{names.join(",")}").variants("observed", "allocator")
    assert_equal [%w[glibc none], %w[jemalloc so.2], %w[mimalloc so.2], %w[tcmalloc so.4]], journal.sort
  end

  def test_values_in_the_file_mean_what_was_typed
    app = rack_app(boot: 'note ENV["LEVEL"], ENV["FIXED"]', config: <<~YAML)
      vary:
        env.LEVEL: [off, 3.10]
      set:
        env.FIXED: 010
    YAML

    assert_equal %w[env.LEVEL=off env.LEVEL=3.10], compare(app).variants("name")
    assert_equal [%w[3.10 010], %w[off 010]], journal.sort
  end

  def test_rubyopt_and_a_gc_variable_reach_the_interpreter
    app = rack_app(boot: 'note $VERBOSE.inspect, ENV["RUBY_GC_HEAP_GROWTH_FACTOR"]')
    compare(app, "--variant", "a:rubyopt=-W0", "--variant", "b:env.RUBY_GC_HEAP_GROWTH_FACTOR=1.1")

    assert_equal [%w[false 1.1], %w[nil]], journal.sort
  end

  def test_dir_runs_each_checkout
    dirs = %w[old new].map { |name| rack_app(boot: "note #{name.inspect}", name: name) }

    assert_equal dirs, compare(dirs.first, "--vary", "dir=old,new").variants("observed", "dir")
    assert_equal %w[new old], journal.flatten.sort
  end

  def test_workers_and_threads_win_over_the_apps_config_whose_hooks_still_run
    app = rack_app
    write("app/config/puma.rb", %(workers 3\nthreads 7, 7\nbefore_fork { File.write(ENV["JOURNAL"], "forked") }\n))
    run = compare(app, "--variant", "single:workers=0,threads=2", "--variant", "cluster:workers=2")

    assert_equal [[false, 1, 2], [true, 2, 7]], run.variants("observed").map { _1.values_at("cluster", "workers", "threads") }
    assert_equal [["forked"]], journal
  end

  def test_a_library_that_does_not_load_stops_the_run
    library = write("libbroken.so", "This is no library.")
    run = compare(rack_app, "--vary", "allocator=glibc,#{library}", status: 3)

    assert_includes run.err, "#{library} did not load"
    assert_equal ["error"], run.json.keys
  end

  def test_a_gc_variable_that_ruby_ignores_stops_the_run_before_any_boot
    app = rack_app(boot: 'note "booted"')

    %w[RUBY_GC_HEAP_SLOTS=1000,2000 RUBY_GC_MALLOC_LIMIT=64000000,64_000_000].each do |values|
      assert_match(/cannot take effect: Ruby [\d.]+ ignores it/, compare(app, "--vary", "env.#{values}", status: 3).err)
    end
    assert_empty journal
  end

  def test_a_variable_that_the_app_overwrites_stops_the_run
    run = compare(rack_app(boot: 'ENV["MODE"] = "a"'), "--vary", "env.MODE=a,b", status: 3)

    assert_includes run.err, "env.MODE=b had no effect"
  end
end
