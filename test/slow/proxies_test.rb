# frozen_string_literal: true

require "support/end_to_end"

class ProxiesTest < EndToEnd
  PROXIES = %w[none nginx apache thruster].freeze

  # Thruster runs only where loopback is the only interface. An ordinary user needs a user namespace for that.
  ISOLATED = ["unshare", *("--map-root-user" unless Process.euid.zero?), "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "--"].freeze

  # In a user namespace of its own, root is an ordinary user, without its powers.
  ORDINARY = %w[unshare --map-user=1000 --map-group=1000].freeze

  SCENARIO = <<~YAML
    scenario:
      actions:
        all:
          steps:
            - get: /style.css
              expect: { text: papayawhip }
            - get: /download
              expect: { text: 10% off }
            - get: /a%2Fb%20c?q=%26
              expect: { text: "/a%2Fb%20c q=%26 localhost https" }
            - post: /style.css
              with: { name: value }
              expect: { text: papayawhip }
  YAML

  def test_each_serves_the_forums_signed_in_scenario
    run = isolated(File.join(ROOT, "examples/forum"), "--vary", "proxy=#{PROXIES.join(",")}", "--warmup", "100")

    assert_equal PROXIES, run.variants("observed", "proxy")
    assert_equal [0], run.variants("errors").uniq
    refute_includes run.warnings, "responses_differ"
  end

  def test_each_serves_files_in_place_of_the_app
    isolated(files_app, *variants(PROXIES))

    assert_equal %w[none thruster], served("GET", "/style.css")
    assert_equal %w[none], served("body")
    assert_equal PROXIES.sort, served("POST", "/style.css")
  end

  def test_each_works_for_an_ordinary_user
    isolated(files_app, *variants(PROXIES), "--variant", "passenger:server=passenger,proxy=nginx,env.NAME=nginx", as: ORDINARY)

    assert_equal %w[none], served("body")
  end

  def test_without_a_proxy_an_app_that_expects_one_sends_its_files_itself
    run = bench(files_app(header: "X-Accel-Redirect"))

    assert_includes run.warnings.fetch("sendfile_off"), "X-Accel-Redirect"
  end

  def test_a_proxy_listens_on_loopback_and_must_not_end
    run = start("bench", rack_app('note "served"; "ok"'), "--set", "proxy=nginx", "--round-time", "100s")
    Execution.await("a request") { journal.any? || !run.running? }
    addresses = Paceline::Host::Listeners.of(processes)
    Paceline::Sandbox::Watchdog.signal("TERM", processes.select { File.read("/proc/#{_1}/cmdline").start_with?("nginx: master") })

    assert_equal [3, %w[127.0.0.1 127.0.0.1]], [run.status, addresses.map { _1[/[^:]*/] }], run.to_s
    assert_includes run.err, "The proxy nginx exited"
    assert_nothing_left
  end

  def test_thruster_is_refused_where_there_is_another_interface
    wired = ["sh", "-c", 'ip address add 192.0.2.1/32 dev lo && exec "$@"', "--"]
    run = isolated(rack_app(boot: 'note "booted"'), "--vary", "proxy=none,thruster", as: wired, status: 3)

    assert_includes run.err, "Thruster listens on every interface"
    assert_empty journal
  end

  private

  def isolated(*arguments, as: [], status: 0)
    run = execute(*ISOLATED, *as, RbConfig.ruby, File.join(ROOT, "bin/paceline"), "compare", *short(arguments), "--no-counts")
    assert_equal status, run.status, run.to_s
    assert_nothing_left
    run
  end

  def variants(proxies) = proxies.flat_map { |proxy| ["--variant", "#{proxy}:proxy=#{proxy},env.NAME=#{proxy}"] }

  # The variants in which the app itself did this.
  def served(*what) = journal.select { |line| line.drop(1) == what }.map(&:first).uniq.sort

  def files_app(header: nil)
    app = rack_app(<<~'RUBY', boot: <<~BOOT, config: SCENARIO, name: "my $app")
      note ENV["NAME"], request.request_method, request.path
      case request.path
      when "/style.css" then File.read("public/style.css")
      when "/download" then [200, {"content-type" => "text/plain"}, Download.new(File.expand_path("files/10% café.txt"))]
      else "#{request.path} #{request.query_string} #{request.host} #{request.scheme}"
      end
    RUBY
      Download = Struct.new(:to_path) { def each = yield(File.read(to_path)) }
      Witness = Struct.new(:app) do
        def call(env)
          app.call(env).tap do |_, _, body|
            File.write(ENV["JOURNAL"], ENV["NAME"].to_s + " body\\n", mode: "a") if body.is_a?(Download)
          end
        end
      end
      use Witness
      use Rack::Sendfile, #{header.inspect}
    BOOT
    write("#{app}/public/style.css", "body { color: papayawhip }")
    write("#{app}/files/10% café.txt", "10% off")
    app
  end
end
