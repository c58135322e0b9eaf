# frozen_string_literal: true

require_relative "repositories"
require_relative "stores"

# What must hold on every database server. A test class gives `server`, `NOTES`, `BUSY`,
# `tiny_app`, `forbid_copies`, `tls`, `client` and `clients_of_original`.
module StoreExamples
  include Repositories
  include StoreServers

  ROWS = "INSERT INTO notes (body) VALUES ('zażółć'), ('it''s');"
  TWO = %w[--variant a:threads=1 --variant b:threads=1].freeze
  RELAY = "database_server: original"

  def original = server.create("shop", self.class::NOTES + ROWS)

  # Notes its database and how many rows it has, and then adds one.
  def counting_app(config = "")
    tiny_app(<<~RUBY, "database: #{server.url("shop")}\n#{config}")
      note(ENV["DATABASE_URL"][/paceline\\w+/], value("SELECT count(*) FROM notes"), value("SELECT body FROM notes WHERE id = 1"))
      value("INSERT INTO notes (body) VALUES ('new')")
      "ok"
    RUBY
  end

  def allow_original = "allow_hosts: [localhost, #{File.dirname(server.socket)}]"

  def counts = journal.group_by(&:first).values.map { |lines| lines.map { |line| line[1].to_i } }

  def test_each_variant_writes_to_a_fresh_copy_in_each_round
    original
    forbid_copies
    run = assert_only_read(server, "shop") { compare(counting_app, *TWO, "--rounds", "2") }

    assert_equal([2, 2], counts.map { |own| own.count(2) })
    assert_equal counts.first, counts.last
    assert_equal ["zażółć".b], journal.map { |line| line.last.b }.uniq
    refute_stored run.json["run"], "s3cret"
    refute_includes run.to_s, "s3cret"
    refute_includes run.warnings, "database_relay"
  end

  def test_behind_the_relay_each_variant_has_a_copy_too_and_the_result_says_what_it_costs
    server(*tls)
    original
    run = assert_only_read(server, "shop") { compare(counting_app(RELAY), *TWO) }

    assert_equal [2, 2], counts.map(&:first)
    assert_match(/through a relay, which adds about [\d.]+ ms to each query/, run.warnings.fetch("database_relay"))
    refute_stored run.json["run"], "s3cret"
  end

  def test_the_bare_client_finds_the_copy_and_cannot_get_from_there_to_the_original
    original
    setup = "setup: |\n  #{client("DELETE FROM notes WHERE id = 2")}"
    assert_only_read(server, "shop") do
      check(counting_app("#{setup}\n  #{client("DROP DATABASE shop")} || true"))
      check(counting_app("#{RELAY}\n#{setup}"))
      assert_equal [1, 1], counts.map(&:first)

      [client("DROP DATABASE shop"), client("DELETE FROM notes", "shop")].each do |command|
        run = check(counting_app("#{RELAY}\n#{setup}\n  #{command} || true"), status: 3)
        assert_includes run.err, "Paceline refused the database `shop`"
      end
    end
  end

  def test_setup_and_build_cannot_reach_the_original_even_with_allow_hosts
    original
    {"setup" => [], "build" => [:namespaces]}.each do |step, missing|
      app = counting_app("#{allow_original}\n#{step}: #{clients_of_original.join("; ").to_json}")
      run = assert_only_read(server, "shop") { check(app, status: 3, **without(*missing)) }

      assert_match(/tried to reach 127.0.0.1:#{server.port}. Your own databases/, run.err)
    end
  end

  def test_a_plain_user_s_app_changes_its_copy_and_cannot_reach_the_original
    original
    app = tiny_app(<<~RUBY, "database: #{server.url("shop")}\n#{allow_original}")
      value("DELETE FROM notes WHERE id = 2")
      results = #{clients_of_original}.map { |command| system(command) }
      note(value("SELECT count(*) FROM notes"), *results)
    RUBY
    options = plain_user
    [[], [:namespaces]].each do |missing|
      run = assert_only_read(server, "shop") { check(app, status: 3, **without(*missing, **options)) }

      assert_includes run.err, "Your own databases are there"
    end

    assert_equal [%w[1 false false]] * 2, journal
  end

  # The app's own work is slight, and the server's is the same for every request of `heavy`.
  def test_the_server_s_cpu_time_counts_for_the_variant_that_caused_it
    original
    ["", RELAY].each do |home|
      app = tiny_app(%(ENV["HEAVY"] == "1" ? value("#{self.class::BUSY}") : burn(0.002)), "database: #{server.url("shop")}\n#{home}")
      run = compare(app, "--vary", "env.HEAVY=0,1", "--metric", "cpu_ms")
      light, heavy = run.variants("metrics", "cpu_ms")

      assert_operator heavy, :>, light * 3
      refute_includes run.warnings, "database_cpu_missing"
    end
  end

  def test_a_killed_run_leaves_nothing_of_its_own_server
    original
    assert_only_read(server, "shop") do
      slow = start("bench", tiny_app('note ENV["PGHOST"] || ENV["MYSQL_UNIX_PORT"]', "database: #{server.url("shop")}"),
        "--rounds", "1", "--round-time", "9m", "--warmup", "1")
      Execution.await("a request") { journal.any? || !slow.running? }
      folder = File.realpath(journal.dig(0, 0)).delete_suffix("/mysql.sock")
      pid = File.read(Dir.glob("#{folder}/{pid,data/postmaster.pid}").first).to_i
      slow.signal("KILL")
      Execution.await("the watchdog") { processes.empty? && !File.exist?(folder) }
      Execution.await("the server's end") { Paceline::TextFile.peek("/proc/#{pid}/cmdline").empty? }
    end
  end

  def test_reused_copies_keep_their_rows_and_read_only_ones_take_none
    original
    assert_only_read(server, "shop") do
      bench(counting_app("copies: reuse"), "--rounds", "2")
      assert_equal (2..journal.size + 1).to_a, counts.first

      check(tiny_app("value('DELETE FROM notes') rescue note($!.message)", "database: #{server.url("shop")}\ncopies: read_only"))
      assert_match(/read.only/i, journal.flatten.join(" "))
    end
  end

  def test_the_driver_cannot_connect_to_the_original
    original
    app = tiny_app("connect('#{server.url("shop")}').query('DELETE FROM notes') rescue 'hidden'", "database: #{server.url("shop")}")

    assert_includes assert_only_read(server, "shop") { bench(app, status: 3) }.err, "the database `shop`"
  end

  def test_the_next_run_drops_the_copies_of_a_crashed_one_and_no_others
    original
    foreign = "paceline_0123456789ab_v01_0"
    server.create(foreign, self.class::NOTES)
    slow = start("bench", counting_app(RELAY), "--rounds", "1", "--round-time", "9m", "--warmup", "1")
    Execution.await("a request") { journal.any? || !slow.running? }
    during = server.copies
    assert_equal 3, during.size, slow.to_s

    execute!(RbConfig.ruby, "#{EndToEnd::ROOT}/bin/paceline", "check", counting_app(RELAY))
    assert_equal during, server.copies

    slow.signal("KILL")
    Execution.await("the watchdog") { processes.empty? && Dir.glob("paceline-*", base: scratch).empty? }
    assert_equal during, server.copies
    check(counting_app(RELAY))
    assert_equal [foreign], server.copies
  end

  def test_an_interrupted_run_drops_its_copies
    original
    assert_only_read(server, "shop") do
      slow = start("bench", counting_app(RELAY), "--rounds", "1", "--round-time", "9m", "--warmup", "1")
      Execution.await("a request") { journal.any? || !slow.running? }
      slow.signal("INT")

      assert_equal 130, slow.status, slow.to_s
    end
  end

  def test_too_few_connections_are_found_before_any_boot
    server("max_connections=20")
    original
    run = assert_only_read(server, "shop") do
      compare(counting_app, "--vary", "workers=1,2", "--set", "threads=8", "--users", "8", status: 3)
    end

    assert_match(/need at least 24 connections.* has \d+ free/, run.err)
    assert_empty journal
  end

  def test_a_recorded_commit_gives_back_its_connections_and_its_copies
    server("max_connections=24")
    original
    app = counting_app(RELAY)
    5.times do |number|
      write("app/number", number.to_s)
      commit(app, "v#{number}")
    end
    load = %w[--set workers=5 --set threads=1 --rounds 2 --round-time 1ms --warmup 0]
    run = start("history", "record", "v0..v4", app, "--store", "#{tmp}/store", *load, "--format", "json")
    most = 0
    Execution.await("the recording", patience: 300) { (most = [most, server.databases.grep(/paceline_/).size].max) && !run.running? }

    assert_equal 0, run.status, run.to_s
    refute_includes run.warnings.keys, "commits_skipped"
    assert_includes 1..6, most
  end

  def test_a_rails_app_runs_on_its_development_data_and_its_tasks_reach_only_the_copies
    original
    live = server.config.merge("username" => "absent", "database" => "live", "pool" => 7, "checkout_timeout" => 9)
    databases = {
      development: server.config.merge("database" => "shop", "pool" => 3, "checkout_timeout" => 2),
      production: {primary: live, replica: live.merge("replica" => true), queue: live.merge("database" => "jobs")}
    }
    files = {
      "db/schema.rb" => "ActiveRecord::Schema[7.2].define(version: 0) { create_table(:notes) { |t| t.text :body } }",
      "db/queue_schema.rb" => "ActiveRecord::Schema[7.2].define(version: 0) { create_table(:jobs) }",
      "db/seeds.rb" => "note('seeds', Note.count); Note.create!(body: 'seeded')",
      "app/models/note.rb" => "class Note < ActiveRecord::Base; end",
      "app/models/echo.rb" => "class Echo < ActiveRecord::Base; establish_connection :replica; self.table_name = 'notes'; end",
      "app/models/job.rb" => "class Job < ActiveRecord::Base; establish_connection :queue; end"
    }
    code = "Note.create!(body: 'new'); Job.create!; " \
      "note(Note.count, Echo.count, Job.count, Note.connection_pool.size, Note.connection_pool.checkout_timeout)"

    assert_only_read(server, "shop") do
      run = bench(multi_db_app(code, databases:, files:, config: "setup: ruby rake.rb db:reset"))
      assert_includes run.warnings, "development_data"
      assert_equal [%w[seeds 0], %w[2 2 1 7 9.0]], journal.first(2)

      config = "database: development\nsetup: DATABASE_URL=#{server.url("shop")} RAILS_ENV=development ruby rake.rb db:reset"
      assert_includes check(multi_db_app(code, databases:, files:, config:), status: 3).err, "none of this variant's copies"
    end
  end

  def test_a_wrong_name_or_password_is_explained
    original
    assert_includes check(tiny_app("", "database: #{server.url("shoe")}"), status: 2).err, "no such database"
    run = check(tiny_app("", "database: #{server.url("shop").sub("s3cret", "wr0ng")}"), status: 3)

    assert_includes run.err, "Check that the server runs"
    refute_includes run.err, "wr0ng"
  end
end
