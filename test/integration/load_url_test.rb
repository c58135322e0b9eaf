# frozen_string_literal: true

require "support/end_to_end"
require "openssl"

class LoadUrlTest < EndToEnd
  # The first connection only finds out whether the server listens.
  # Serves the block's answers, a status and more headers, from a thread for each connection.
  def serve(host: "127.0.0.1", tls: nil, &answer)
    @heads = []
    @server = TCPServer.new(host, 0)
    @clients = []
    @acceptor = Thread.new { loop { @clients << Thread.new(@server.accept) { |client| converse(client, tls, answer) } } }
    "#{tls ? "https" : "http"}://#{@server.local_address.inspect_sockaddr}"
  end

  def converse(socket, tls, answer)
    client = tls ? OpenSSL::SSL::SSLSocket.new(socket, tls).accept : socket
    while (head = client.gets("\r\n\r\n"))
      @heads << head
      status, headers = answer&.call(head) || 200
      client.write("HTTP/1.1 #{status} X\r\n#{headers}Content-Length: 2\r\n\r\nok")
    end
  rescue SystemCallError, IOError, OpenSSL::SSL::SSLError
    nil
  ensure
    socket.close
  end

  def teardown
    [@acceptor, *@clients].compact.each(&:kill)
    @server&.close
  end

  def load(*arguments, **options) = paceline("load", *arguments, "--format", "json", **options)

  def test_actions_that_write_are_sent_only_when_asked
    url = serve
    saving = "write: { writes: true, steps: [post: /save] }"
    config = write("c.yml", "scenario: { actions: { read: [get: /page], #{saving} } }")

    assert_includes load(url, "--config", config, "--requests", "4").err, "add --writes"
    assert_empty @heads.grep(/\APOST/)
    load(url, "--config", config, "--requests", "4", "--writes")
    assert_equal 2, @heads.grep(/\APOST/).size
    config = write("c.yml", "scenario: { actions: { #{saving} } }")
    assert_includes paceline("load", url, "--config", config, status: 2).err, "Pass --writes"
  end

  def variant(run) = run.json["variants"].first

  def stored(run) = Dir.glob("#{run.json["run"]}/**/*.*").map { |path| File.binread(path) }.join

  def test_exactly_so_many_requests_from_several_processes_are_all_stored
    run = load(serve, "--path", "/a", "--path", "/b", "--users", "5", "--requests", "3001", "--processes", "2")
    found = variant(run)

    assert_equal [3001, 3001, 3001, 1 + 5], [found["requests"], @heads.size, found["histogram"].sum { _1["requests"] }, @clients.size]
    assert_equal 3001 * 24, File.size("#{run.json["run"]}/rounds/0001/1.requests")
    assert_equal ["GET /a", "GET /b"], found["endpoints"].select { _1["p99_ms"].positive? }.map { _1["name"] }
    assert_equal [nil] * 3, found["metrics"].values_at("cpu_ms", "memory_mb", "startup_s")
    refute_match(/forwarded/i, @heads.first)
  end

  def test_failures_are_printed_by_kind_and_fail_the_command_unless_they_are_allowed
    url = serve { |head| head.include?("/bad") ? 503 : 200 }
    arguments = [url, "--path", "/", "--path", "/bad", "--requests", "40"]
    found = variant(load(*arguments, "--allow-errors", "49%", status: 3))

    assert_equal [{"status" => 20}, {"503" => 20}], found.values_at("errors_by_kind", "errors_by_status")
    assert_in_epsilon 20, found.dig("metrics", "throughput_rps") * found.dig("load", "seconds"), 0.001
    assert_match(/p99.*histogram.*status 503 +20 +GET .bad gave status 503.*counts as the slowest/m, paceline("load", *arguments, "--allow-errors", "50%").out)
  end

  def bouncing = serve { |head| head.start_with?("GET /page") ? [302, "Location: /login\r\n"] : 200 }

  def test_a_load_in_which_every_action_bounces_says_so
    config = write("c.yml", "scenario: { sign_in: [post: /enter], actions: { read: [get: /page] } }")
    run = paceline("load", bouncing, "--config", config, "--requests", "4", status: 3)

    assert_match(/no action succeeded/, run.out.lines.first)
    assert_match(/^expectation +2 +GET .login .* sign-in page$/, run.out)
    assert_match(/did not hold.*password.*`expect`/, run.err)
    refute_match(/allow-errors|paceline init/, run.out + run.err)
  end

  def test_a_capacity_in_which_every_action_bounces_fails
    write("paceline.yml", "seed: 1")
    run = paceline("capacity", "#{bouncing}/page", "--duration", "1s", status: 3)

    assert_match(%r{\A\S+/page misses .*no action succeeded.*\n.*first failure.*paceline init.*\n.*--slo p99=300ms}, run.out)
    assert_includes run.err, "paceline.yml is not used; add --config paceline.yml"
  end

  def test_a_port_where_nothing_listens_is_named
    closed = Socket.new(:INET, :STREAM).tap { |socket| socket.bind(Addrinfo.tcp("127.0.0.1", 0)) }
    place = closed.local_address.inspect_sockaddr

    %w[load capacity].each { assert_includes paceline(_1, place, status: 3).err, "Nothing is listening on #{place}. Start" }
  ensure
    closed.close
  end

  def test_a_stall_shows_in_full_at_a_rate
    lock = Mutex.new
    count = 0
    found = variant(load(serve { lock.synchronize { sleep 1.5 if (count += 1) == 1 } && 200 }, "--rate", "100", "--duration", "1s"))

    assert_equal [100, 100], [found["requests"], found.dig("load", "planned")]
    assert_operator found.dig("metrics", "p50_ms"), :>, 500
    assert_operator found.dig("service", "mean_ms"), :<, found.dig("latency", "mean_ms")
  end

  def test_a_rate_that_the_server_cannot_take_is_named
    lock = Mutex.new
    run = load(serve { lock.synchronize { sleep 0.03 } && 200 }, "--rate", "100", "--duration", "0.6s")

    assert_includes run.warnings["rate_not_sustained"], "did not keep up with 100 arrivals"
    assert_operator variant(run).dig("metrics", "throughput_rps"), :<, 34
  end

  def test_a_rate_that_the_generator_cannot_make_is_reported_and_not_invented
    run = load(serve, "--rate", "1000000", "--duration", "0.05s", "--allow-errors", "100%", "--timeout", "2s")
    found = variant(run)

    assert_equal 50_000, found["requests"] + found.dig("load", "unsent")
    assert_includes run.warnings["rate_not_sustained"], "never sent"
  end

  def test_credentials_are_sent_and_never_stored
    url = serve { 500 }.sub("//", "//ann:hunter%402x@") + "/a?token=query-secret"
    run = load(url, "--header", "X-Thing: header-secret", "--header", "Cookie: s=cookie-secret", "--requests", "2", "--no-keep-alive", status: 3)
    basic = ["ann:hunter@2x"].pack("m0")

    ["Basic #{basic}", "X-Thing: header-secret", "Cookie: s=cookie-secret", "Connection: close", "query-secret"].each { assert_includes @heads.last, _1 }
    refute_match(/hunter|#{basic}|\w-secret/, stored(run) + run.out + run.err)
    assert_equal 1 + 2, @clients.size
  end

  def test_users_sign_in_think_and_keep_their_cookies_over_ipv6
    url = serve(host: "::1") { |head| head.include?("/enter") ? [200, "Set-Cookie: id=#{head[/as=(\d)/, 1]}\r\n"] : 200 }
    config = write("c.yml", 'scenario: { data: { id: 1..2 }, sign_in: [get: "/enter?as={{id}}"], actions: { read: [get: /page] } }')
    found = variant(load(url, "--config", config, "--users", "2", "--think", "100ms", "--requests", "6"))

    assert_equal %w[1 2], @heads.grep(/page/).map { _1[/Cookie: id=(\d)/, 1] }.uniq.sort
    assert_operator found.dig("load", "seconds"), :>=, 0.2
  end

  def test_slow_clients_are_served_and_not_timed
    run = start("load", serve, "--slow-clients", "2", "--think", "1h",
      "--duration", "1h", "--format", "json")
    Execution.await("slow requests") { @heads.size >= 6 }
    run.signal("INT")

    assert_equal [130, 1], [run.status, variant(run)["requests"]]
    assert_operator variant(run).dig("load", "slow_requests"), :>=, 3
    assert_includes run.warnings["stopped_early"], "interrupted"
  end

  def test_a_certificate_is_verified_unless_that_is_turned_off
    context = OpenSSL::SSL::SSLContext.new
    key, pem = %w[key.pem cert.pem].map { |name| File.join(tmp, name) }
    execute!("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=test",
      "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", pem)
    context.add_certificate(OpenSSL::X509::Certificate.new(File.read(pem)), OpenSSL::PKey.read(File.read(key)))
    url = serve(tls: context)
    trusting = {env: {"SSL_CERT_FILE" => pem}}

    assert_includes load(url, "--requests", "1", status: 3).err, "--insecure"
    assert_includes load(url.sub("127.0.0.1", "localhost"), "--requests", "1", status: 3, **trusting).err, "does not match"
    assert_empty @heads
    load(url, "--requests", "3", **trusting)
    load(url, "--requests", "3", "--insecure")

    assert_equal 6, @heads.size
  end

  def test_a_host_that_is_not_loopback_needs_a_yes
    assert_includes paceline("load", "http://app.invalid/", status: 2).err, "--yes"
    refute_path_exists File.join(tmp, ".paceline")
  end

  def test_capacity_is_the_last_step_before_the_target_is_missed
    url = serve { (@clients.size > 5) ? 503 : sleep(0.01) && 200 }
    run = paceline("capacity", url, "--users", "1,2,40,80", "--duration", "0.3s", "--format", "json")

    assert_equal({"users" => 2, "limit" => "server"}, variant(run)["capacity"])
    assert_equal [[1, true], [2, true], [40, false]], variant(run)["steps"].map { _1.values_at("users", "holds") }
  end
end
