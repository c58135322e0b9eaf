# frozen_string_literal: true

require "support/end_to_end"

# These install the profilers from the network, the first time.
class ProfileTest < EndToEnd
  RUBY_WITH_VERNIER = File.join(ENV.fetch("PACELINE_RUBIES", "/opt/rubies"), "4.0")
  SAMPLERS = {"stackprof" => %w[--profiler stackprof], "vernier" => ["--set", "ruby=#{RUBY_WITH_VERNIER}"]}.freeze
  SHOP = <<~RUBY
    class Shop
      def wait = sleep(0.1)
      def work = burn(0.05)
      def litter = Array.new(5000) { Object.new }
      def fib(n) = (n < 2) ? n : fib(n - 1) + fib(n - 2)
    end
  RUBY
  PAGES = 'note(*env.keys.grep(/PACELINE/i)); Shop.new.send(request.path[1..]); "ok"'

  def test_each_sampler_splits_workers_and_threads_by_endpoint
    app = shop
    SAMPLERS.each do |sampler, flags|
      found = assert_unchanged(app) do
        profile(app, *flags, "--path", "/wait", "--path", "/litter", "--endpoint", "wait", "--users", "3", "--set", "workers=2", "--set", "threads=2")
      end

      assert_equal [sampler, ["GET /wait"]], [found["profiler"], found["endpoints"].map { _1["name"] }]
      assert_includes found["lines"].map { _1.values_at("name", "file", "line") }, ["Shop#wait", "shop.rb", 2]
      assert_nil row(found, "Shop#litter")
      assert_operator found["total"], :>=, 50
      assert_match(/puma/, found["threads"].first["name"])
    end
    assert_empty journal.flatten
  end

  def test_cpu_time_and_allocations_of_a_command_under_each_sampler
    script("Shop.new.then { |shop| shop.wait; 4.times { shop.work } if ARGV[0] == 'cpu'; shop.litter }")
    SAMPLERS.each_value do |flags|
      cpu = command(*flags, "--mode", "cpu", "--", "ruby", "script.rb", "cpu")
      allocations = command(*flags, "--mode", "allocations", "--", "ruby", "script.rb")

      assert_operator row(cpu, "Shop#work")["total"], :>, row(cpu, "Shop#wait").to_h["total"].to_f
      assert_in_delta 5000, row(allocations, "Shop#litter")["total"], 300
    end
  end

  def test_a_command_is_followed_through_every_kind_of_exec
    script(<<~RUBY)
      case ARGV.shift
      when "bare" then exec("ruby", "script.rb", "process")
      when "process" then Process.exec("ruby", "script.rb", "failing", close_others: false)
      when "failing" then exec("./missing") rescue Shop.new.work
      end
    RUBY
    write("Gemfile", "")
    %w[wall cpu].each do |mode|
      found = command(*SAMPLERS["stackprof"], "--mode", mode, "--", "bundle", "exec", "ruby", "script.rb", "bare")

      assert_operator row(found, "Shop#work")["total"], :>, 0
    end
  end

  def test_exact_counts_the_calls_on_both_sides_of_a_fork_and_callgrind_agrees
    script("Shop.new.fib(10); Process.wait(fork { Shop.new.fib(5) }); Shop.new.litter")
    found = command("--exact", "--mode", "allocations", "--", "ruby", "script.rb")
    listing = execute!("callgrind_annotate", "--inclusive=yes", "--auto=no", found["files"].grep(/callgrind/).first)

    assert_equal 177 + 15, row(found, "Shop#fib")["calls"]
    assert_equal row(found, "Shop#litter")["total"], listing[/^ *([\d,]+) .*shop.rb:Shop#litter/, 1].delete(",").to_f
  end

  def test_exact_counts_the_calls_of_requests
    found = profile(shop("Shop.new.fib(10)"), "--exact")

    assert_equal 177 * found["endpoints"].first["requests"], row(found, "Shop#fib")["calls"]
  end

  def test_a_boot_is_profiled_up_to_its_first_request
    found = command(shop("Shop.new.fib(22)", boot: "3.times { Shop.new.wait }"), "--boot", "--set", "workers=2", "--set", "preload=on")

    assert_equal "boot", found["per"]
    assert_operator row(found, "Shop#wait")["total"], :>=, 150
    assert_nil row(found, "Shop#fib")
  end

  # Not every kernel lets a container sample, and then the refusal is what a user must get.
  def test_native_sees_into_a_c_extension
    script('require "digest"; 30.times { Digest::SHA256.digest("a" * 2_000_000) }')
    allowed = execute("perf", "stat", "--event", "cpu-clock", "true").status.zero?
    run = paceline("profile", "--native", "--format", "json", "--", "ruby", "script.rb", status: allowed ? 0 : 3)

    assert_match(allowed ? /"origin": "(sha2|libcrypto)/ : /perf_event_paranoid/, allowed ? run.out : run.err)
  end

  def test_what_cannot_be_profiled_is_said_plainly
    assert_match(/left no profile. It must run Ruby/, paceline("profile", "--", "true", status: 3).err)
    assert_match(%r{No endpoint has `cart`.*GET /wait}, paceline("profile", shop, "--path", "/wait", "--endpoint", "cart", status: 2).err)
  end

  private

  def shop(code = PAGES, boot: "")
    write("app/shop.rb", SHOP)
    rack_app(code, boot: "require './shop'; #{boot}")
  end

  def script(code)
    write("shop.rb", SHOP)
    write("script.rb", <<~RUBY)
      require "./shop"
      def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
      def burn(seconds) = (cpu + seconds).then { |stop| 1000.times {} while cpu < stop }
      #{code}
    RUBY
  end

  def command(*arguments) = paceline("profile", "--format", "json", *arguments).json.fetch("profile")

  def profile(*arguments) = command(*arguments, "--round-time", "0.2s", "--warmup", "1")

  def row(found, name) = found["methods"].find { _1["name"] == name }
end
