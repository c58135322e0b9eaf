# frozen_string_literal: true

require "etc"
require "support/end_to_end"

# What the kernel holds an app to, for root and for a plain user, with and without namespaces.
class ConfinementTest < EndToEnd
  VANDAL = <<~RUBY
    uploads = ENV["UPLOADS"]
    note "before", File.read("\#{uploads}/avatar.png"), *Dir.children(uploads).sort if count == 1
    attempts = [
      -> { File.write("\#{uploads}/avatar.png", "new") }, -> { File.delete("\#{uploads}/beside.png") },
      -> { File.chmod(0o600, "\#{uploads}/third.png") }, -> { File.utime(0, 0, "\#{uploads}/third.png") },
      -> { File.write("node_modules/left-pad.js", "new") }, -> { File.write("\#{ENV["CHECKOUT"]}/new.txt", "new") },
      -> { system("echo new > \#{uploads}/by-shell.png; truncate -s 0 \#{uploads}/third.png") }
    ]
    attempts.each { |attempt| attempt.call rescue nil }
    note "after", File.read("\#{uploads}/avatar.png"), *Dir.children(uploads).sort if count == 1
    File.write(File.join(ENV["TMPDIR"], "scratch"), "fine")
  RUBY
  CALLER = <<~RUBY
    if count == 1
      system("curl", "-s", "-m", "20", "http://127.0.0.1:\#{ENV["PEER"]}/charge")
      system("bash", "-c", "echo hit > /dev/udp/127.0.0.1/\#{ENV["DATAGRAMS"]}")
      system("curl", "-s", "-m", "20", "--unix-socket", ENV["SOCKET"], "http://payments/")
      note Addrinfo.ip("localhost").ip_address
    end
  RUBY

  {root: false, a_plain_user: true}.each do |who, plain|
    define_method("test_writes_outside_land_in_the_copy_for_#{who}") do
      run = vandalize(plain)
      each_boot = [%w[before old avatar.png beside.png third.png], %w[after new avatar.png by-shell.png third.png]]

      assert_equal each_boot * 2, journal
      refute_includes run.warnings.keys, "writes_refused"
    end

    define_method("test_without_namespaces_writes_outside_are_refused_and_named_for_#{who}") do
      warning = vandalize(plain, :namespaces).warnings.fetch("writes_refused")

      assert_equal %w[after old avatar.png beside.png third.png], journal.last
      %w[avatar beside third by-shell].each { |name| assert_includes warning, "#{tmp}/srv/uploads/#{name}.png" }
      assert_includes warning, "`allow_writes:`"
    end

    {with_namespaces: [], without_namespaces: [:namespaces]}.each do |how, missing|
      define_method("test_no_program_reaches_another_server_for_#{who}_#{how}") { call_out(plain, *missing) }
    end
  end

  def test_no_client_changes_a_sqlite_database_outside
    database = "#{tmp}/srv/shop.sqlite3"
    write("srv/.keep")
    execute!(RbConfig.ruby, "-rsqlite3", "-e", "SQLite3::Database.new(ARGV[0]).execute('CREATE TABLE orders AS SELECT 1')", database)
    app = rack_app(<<~RUBY, boot: 'require "sqlite3"')
      client = SQLite3::Database.new(":memory:")
      note((client.execute_batch("ATTACH '#{database}' AS shop; DELETE FROM shop.orders;") rescue $!.class))
    RUBY
    assert_unchanged("#{tmp}/srv") { [[], [:namespaces]].each { |missing| check(app, **without(*missing)) } }
    options = plain_user("#{tmp}/srv")
    assert_unchanged("#{tmp}/srv") { [[], [:namespaces]].each { |missing| check(app, **without(*missing, **options)) } }

    assert_equal [[], ["SQLite3::ReadOnlyException"]], journal
  end

  def test_an_active_storage_disk_outside_shows_its_blobs_and_keeps_them
    write("srv/blobs/ab/cd/abcdef", "portrait")
    app = rack_app(<<~RUBY, boot: <<~BOOT)
      note DISK.download("abcdef")
      DISK.delete("abcdef")
      DISK.upload("ghijkl", StringIO.new("landscape"))
      note DISK.exist?("abcdef"), DISK.download("ghijkl")
    RUBY
      %w[logger active_support/all active_record active_storage active_storage/service/disk_service].each { require _1 }
      DISK = ActiveStorage::Service::DiskService.new(root: "#{tmp}/srv/blobs")
    BOOT
    assert_unchanged("#{tmp}/srv") { [[], [:namespaces]].each { |missing| check(app, **without(*missing)) } }

    assert_equal [%w[portrait], %w[false landscape]] * 2, journal
  end

  def test_mounts_alone_hold_writes_where_there_is_no_landlock
    vandalize(false, :landlock)

    assert_equal %w[after new avatar.png by-shell.png third.png], journal.last
  end

  def test_a_system_that_cannot_hold_writes_is_refused_unless_unconfined
    app = rack_app(boot: "note :booted")
    refusal = check(app, status: 3, **without(:namespaces, :landlock))

    assert_match(/cannot keep the app from writing.*landlock_create_ruleset.*--unconfined/m, refusal.err)
    assert_empty journal
    assert_includes check(app, "--unconfined", **without(:namespaces, :landlock)).out, "Warning (unconfined)"
    write("app/paceline.yml", "unconfined: true\n")
    assert_includes check(app, **without(:namespaces, :landlock)).out, "Every action works"
  end

  def test_where_connections_cannot_be_seen_the_usual_ways_are_closed_and_the_rest_is_named
    contacted = contacted? do |port|
      app = rack_app(%(system("curl", "-s", "-m", "20", "http://127.0.0.1:#{port}/")))

      assert_includes check(app, **without(:seccomp, :landlock)).out, "Warning (connections_unconfined)"
      rack_app(%(system("bash", "-c", "echo > /dev/tcp/127.0.0.1/#{port}")))
      check(app, **without(:seccomp, :namespaces))
      rack_app(config: "setup: psql postgres://app@127.0.0.1:#{port}/shop -c 'truncate orders' || true")
      assert_includes check(app, status: 3, **without(:seccomp, :landlock)).err, "a server that psql was given"
    end

    refute contacted
  end

  def test_what_setup_writes_outside_is_seen_by_each_variant_and_its_processes
    uploads = File.dirname(write("srv/uploads/old.png"))
    app = rack_app(<<~RUBY, config: <<~YAML)
      sleep 0.01 until File.exist?("#{uploads}/by-worker.png")
      note Dir.children("#{uploads}").sort if count == 1
    RUBY
      setup: cd #{uploads} && mv old.png seeded.png
      processes: { worker: touch #{uploads}/by-worker.png && exec sleep 600 }
    YAML
    options = plain_user(uploads)
    assert_unchanged(uploads) { compare(app, "--vary", "env.A=1,2", **options) }

    assert_equal [%w[by-worker.png seeded.png]] * 2, journal
  end

  def test_allow_writes_lets_writes_through
    shared = File.dirname(write("shared/old.txt"))
    app = rack_app(%(File.write("#{shared}/new.txt", "new")), config: "allow_writes: [../shared]")
    [[], [:namespaces]].each do |missing|
      check(app, **without(*missing))

      assert_equal "new", File.read("#{shared}/new.txt")
      File.delete("#{shared}/new.txt")
    end
  end

  def test_a_build_gets_the_network_and_a_cache_but_setup_does_not
    knock = ->(port) { "bash -c 'echo > /dev/tcp/127.0.0.1/#{port}'" }
    by_build = contacted? do |open|
      by_setup = contacted? do |closed|
        app = rack_app(config: "build: #{knock[open]} && mkdir -p $npm_config_cache\nsetup: #{knock[closed]}\n")

        assert_match(/`setup:` failed.*127.0.0.1:#{closed} were refused/, check(app, status: 3, **without(:namespaces)).err)
      end
      refute by_setup
    end

    assert by_build
  end

  def test_the_app_reaches_a_server_that_it_has_started_itself
    app = rack_app('note TCPSocket.open("127.0.0.1", $port, &:read), UNIXSocket.open("helper.sock", &:read)', boot: <<~RUBY)
      require "socket"
      $port = IO.popen(["ruby", "-rsocket", "-e", <<~CODE]).gets.to_i
        servers = [TCPServer.new("127.0.0.1", 0), UNIXServer.new("helper.sock")]
        $stdout.puts servers.first.addr[1]
        $stdout.flush
        servers.cycle { |server| server.accept.tap { |client| client.write("rendered") }.close }
      CODE
    RUBY

    refute_includes check(app).out, "Warning"
    assert_equal [%w[rendered rendered]], journal
  end

  def test_the_app_cannot_end_a_process_of_the_users
    skip "Linux holds signals from 6.12" if Gem::Version.new(Etc.uname[:release][/[\d.]+\d/]) < Gem::Version.new("6.12")
    bystander = execute("sleep", "600")
    check(rack_app("system('kill', '#{bystander.pid}')"))

    assert_predicate bystander, :running?
  end

  def test_work_that_is_left_to_an_orphan_counts
    work = "ruby --disable-gems -e 'nil while Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) < 0.1'"
    app = rack_app(%(system("\#{ENV["WORK"]} \#{ENV["HOW"]}")))
    run = compare(app, "--variant", "waits:env.HOW=;", "--variant", "leaves:env.HOW=&", "--warmup", "1", env: {"WORK" => work})

    run.variants("metrics", "cpu_ms").each { |cpu| assert_operator cpu, :>, 85 }
  end

  private

  def vandalize(plain, *missing)
    app = rack_app(VANDAL)
    write("app/node_modules/left-pad.js", "old")
    %w[avatar beside third].each { |name| write("srv/uploads/#{name}.png", "old") }
    uploads = "#{tmp}/srv/uploads"
    options = options_for(plain, missing, [app, uploads], "UPLOADS" => uploads, "CHECKOUT" => app)
    assert_unchanged(app, "#{tmp}/srv") { bench(app, "--rounds", "2", "--out", "#{scratch}/run", **options) }
  end

  def call_out(plain, *missing)
    datagrams = UDPSocket.new.tap { |socket| socket.bind("127.0.0.1", 0) }
    socket = UNIXServer.new("#{tmp}/payments.sock")
    contacted = contacted? do |port|
      places = {"PEER" => port.to_s, "DATAGRAMS" => datagrams.addr[1].to_s, "SOCKET" => socket.path}
      said = check(rack_app(CALLER), **options_for(plain, missing, [socket.path], places)).out

      places.each_value { |place| assert_match(/connections_refused.*#{place}/, said) }
    end

    assert_equal [false, nil, nil], [contacted, datagrams.wait_readable(0), socket.wait_readable(0)]
    assert_includes %w[127.0.0.1 ::1], journal.dig(0, 0)
  ensure
    [datagrams, socket].each(&:close)
  end

  def options_for(plain, missing, owned, env)
    options = plain ? plain_user(*owned) : {env: {}}
    without(*missing, **options.merge(env: options[:env].merge(env)))
  end
end
