# frozen_string_literal: true

require "support/end_to_end"

class ServersTest < EndToEnd
  SERVERS = %w[puma unicorn pitchfork falcon thin passenger].freeze
  FORKING = (SERVERS - ["thin"]).freeze

  # Code for the app: the TCP addresses of the processes of this run that it can see.
  def listeners_code = <<~RUBY
    %w[proc_fs listeners].each { require File.join(#{ROOT.inspect}, "lib/paceline/system/host", _1) }
    def listeners
      pids = Paceline::Host::ProcFs.pids.select do |pid|
        (File.readlink("/proc/\#{pid}/cwd") rescue "").start_with?(#{File.realpath(scratch).inspect})
      end
      Paceline::Host::Listeners.of(pids)
    end
  RUBY

  def test_each_serves_the_forums_signed_in_scenario
    run = compare(File.join(ROOT, "examples/forum"), "--vary", "server=#{SERVERS.join(",")}", "--warmup", "60")

    assert_equal SERVERS, run.variants("observed", "server")
    assert_equal [0], run.variants("errors").uniq
    refute_includes run.warnings, "responses_differ"
  end

  def test_each_keeps_several_cookies_apart_and_listens_only_on_loopback
    app = rack_app(<<~RUBY, boot: listeners_code, config: <<~YAML)
      note(*listeners) if count == 3
      [200, {"set-cookie" => ["a=1", "b=2"]}, [request.cookies.sort.join]]
    RUBY
      scenario:
        actions:
          twice:
            steps:
              - get: /
              - get: /
                expect: { text: a1b2 }
    YAML
    run = compare(app, "--vary", "server=#{SERVERS.join(",")}")
    bridged = run.json["warnings"].select { _1["code"] == "cookies_bridged" }.map { _1["message"] }.join

    assert_includes bridged, "Unicorn 6.1"
    refute_match(/Puma|Pitchfork|Falcon|Thin/, bridged)
    assert_operator journal.flatten.uniq.size, :>=, SERVERS.size
    assert_empty journal.flatten.grep_v(/\A127\.0\.0\.1:/)
  end

  def test_workers_and_preload_take_effect_under_concurrent_load
    app = rack_app('note ENV["NAME"], loaded_in != Process.pid if count == 2; "ok"', boot: "loaded_in = Process.pid")
    shapes = %w[puma unicorn passenger].product(%w[off on]) + [%w[pitchfork on], %w[falcon off]]
    variants = shapes.flat_map { |server, preload| ["--variant", "#{server}-#{preload}:server=#{server},preload=#{preload},env.NAME=#{server}-#{preload}"] }
    run = compare(app, *variants, "--set", "workers=2", "--users", "4")

    assert_equal [2], run.variants("observed", "workers").uniq
    assert_equal shapes.map { |server, preload| ["#{server}-#{preload}", (preload == "on").to_s] }.sort, journal.uniq.sort
  end

  def test_falcon_preloads_the_environment_and_thin_has_threads
    app = rack_app('note env["rack.multithread"], LOADED_IN != Process.pid; "ok"', boot: 'require "./config/environment"')
    write("app/config/environment.rb", "LOADED_IN = Process.pid\n")
    check(app, "--set", "server=falcon", "--set", "preload=on")

    assert_equal "true", journal.last.last
    assert_equal [4], bench(app, "--set", "server=thin", "--set", "threads=4").variants("observed", "threads")
    assert_equal "true", journal.last.first
  end

  def test_an_idle_connection_blocks_no_worker_of_unicorn
    run = bench(rack_app, "--set", "server=unicorn", "--rate", "2", "--warmup", "1", "--timeout", "20s")

    assert_equal [0], run.variants("errors")
  end

  def test_impossible_combinations_are_explained_and_left_out
    run = compare(rack_app, "--vary", "server=puma,unicorn", "--vary", "threads=1,3")

    assert_equal [["puma", 1], ["puma", 3], ["unicorn", 1]], run.variants("observed").map { _1.values_at("server", "threads") }
    assert_includes run.warnings.fetch("left_out"), "a worker of Unicorn has one thread"
  end

  def test_unicorns_own_config_keeps_its_hooks_but_not_its_paths
    app = rack_app
    write("app/config/unicorn.rb", <<~RUBY)
      worker_processes 2
      working_directory "#{tmp}/app"
      listen "#{tmp}/app/unicorn.sock"
      pid "#{tmp}/app/unicorn.pid"
      stderr_path "#{tmp}/app/err.log"
      after_fork { |_server, _worker| File.write(ENV["JOURNAL"], Dir.pwd + "\\n", mode: "a") }
    RUBY
    run = assert_unchanged(app) { bench(app, "--set", "server=unicorn") }

    assert_equal [2], run.variants("observed", "workers")
    assert_equal [true, true], journal.flatten.map { _1.start_with?(scratch) }
  end

  FORKING.each do |server|
    define_method(:"test_a_crashed_worker_of_#{server}_fails_the_run") do
      app = rack_app('Process.kill("KILL", Process.pid) if count == 4; "ok"')
      run = bench(app, "--set", "server=#{server}", "--set", "workers=1", "--allow-errors", "100%", status: 3)

      assert_includes run.err, "A worker ended during the round"
    end
  end

  SERVERS.each do |server|
    define_method(:"test_an_app_that_does_not_load_under_#{server}_fails_at_once") do
      run = check(rack_app(boot: 'raise ArgumentError, "no licence"'), "--set", "server=#{server}", "--set", "workers=1", status: 3)

      assert_match(/Cause: .*no licence/, run.err)
      refute_includes run.err, "was not up after"
      assert_empty Dir.children(scratch)
    end
  end

  def test_a_worker_that_dies_in_silence_while_it_loads_fails_at_once
    %w[puma unicorn].each do |server|
      run = check(rack_app(boot: "exit!(0)"), "--set", "server=#{server}", "--set", "workers=1", "--set", "preload=off", status: 3)

      assert_includes run.err, "a worker could not load the app"
    end
  end

  def test_a_worker_that_dies_at_its_first_connection_fails_the_boot
    app = rack_app(boot: "Unicorn::HttpServer.prepend(Module.new { def process_client(_) = exit!(1) })")

    assert_includes check(app, "--set", "server=unicorn", status: 3).err, "did not boot: a worker crashed"
  end

  def test_recycling_and_reforking_are_counted_and_lose_no_allocations
    app = rack_app('Array.new(5000) { +"" }; Process.kill("QUIT", Process.pid) if ENV["QUIT"] && count == 8; "ok"')
    write("app/config/pitchfork.rb", "refork_after [8]\n")
    write("app/Passengerfile.json", '{"max_requests": 8}')
    [%w[server=unicorn env.QUIT=1 preload=on], %w[server=pitchfork], %w[server=passenger]].each do |knobs|
      run = bench(app, *knobs.flat_map { ["--set", _1] }, "--round-time", "1s", "--warmup", "20")

      assert_match(/replaced \d+ workers? on purpose/, run.warnings.fetch("workers_replaced"))
      assert_equal [0], run.variants("errors")
      assert_operator run.variants("metrics", "allocations").first, :>=, 5000, knobs.first
    end
  end

  def test_nothing_outlives_a_paceline_that_is_killed
    app = rack_app('note ENV["NAME"] if count > 3; "ok"')
    variants = FORKING.flat_map { |server| ["--variant", "#{server}:server=#{server},env.NAME=#{server}"] }
    run = start("compare", app, *variants, "--set", "workers=2", "--set", "proxy=nginx", "--round-time", "100s", "--no-counts")
    Execution.await("every server to answer") { journal.uniq.size == FORKING.size || !run.running? }
    assert run.running?, run.to_s
    run.signal("KILL")

    Execution.await("the processes to end", patience: 60) { processes.empty? && Dir.glob("paceline-*", base: scratch).empty? }
  end

  def test_a_command_that_starts_a_known_server_is_probed_like_it
    app = rack_app(config: %(command: ruby -e 'load Gem.activate_bin_path("puma", "puma")' -- -w 2 -t 4:4 -b tcp://$HOST:$PORT\n))
    run = compare(app, "--vary", "server=puma,command")

    assert_equal [["puma", 1], ["puma", 2]], run.variants("observed").map { _1.values_at("server", "workers") }
    assert_equal 4, run.variants("observed", "threads").last
  end

  def test_a_command_may_start_a_server_that_paceline_does_not_know
    app = rack_app(config: "command: ruby serve.rb\n")
    write("app/serve.rb", <<~'RUBY')
      require "rack"
      require "socket"
      app = Rack::Builder.parse_file("config.ru")
      listener = TCPServer.new(ENV["HOST"], ENV["PORT"])
      2.times do
        fork do
          while (client = listener.accept)
            client.gets("\r\n\r\n")
            client.write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n#{app.call({}).last.join}")
            client.close
          end
        end
      end
      Process.waitall
    RUBY
    run = bench(app, "--set", "workers=2")

    assert_equal [["command", 2]], run.variants("observed").map { _1.values_at("server", "workers") }
    assert_operator run.variants("metrics", "allocations").first, :>, 0
    assert_includes check(app, "--set", "threads=2", status: 3).err, "cannot count this server's threads"
  end

  def test_a_command_that_ignores_its_address_is_stopped
    app = rack_app(config: %(command: ruby -rsocket -e 'listener = TCPServer.new("127.0.0.1", 0); sleep'\n))

    assert_includes check(app, status: 3).err, "Make `command:` bind $HOST:$PORT"
  end
end
