# frozen_string_literal: true

require "support/stores_examples"

class StoresPostgresqlTest < EndToEnd
  include StoreExamples

  NOTES = "CREATE TABLE notes (id serial PRIMARY KEY, body text);"
  BUSY = "SELECT count(*) FROM generate_series(1, 400000)"

  def server(...) = postgresql(...)

  def forbid_copies = server.admin("ALTER ROLE app NOCREATEDB;")

  def tls = %w[ssl=on ssl_cert_file=CERTIFICATE ssl_key_file=CERTIFICATE]

  def client(sql, database = nil) = "psql -c '#{sql}' #{database}"

  def clients_of_original
    urls = [server.url("shop"), server.url("shop").sub("127.0.0.1", "localhost")]
    urls.map { |url| "psql #{url} -c 'TRUNCATE notes'" }
  end

  def tiny_app(code, config)
    rack_app(code, config:, boot: <<~RUBY)
      require "pg"
      def connect(url) = PG.connect(url)
      def value(sql) = ($db ||= connect(ENV.fetch("DATABASE_URL"))).exec(sql).values.flatten.first
    RUBY
  end

  def test_setup_finds_the_copy_in_the_variables_that_named_the_original
    original
    server.sql("shop", "ALTER DATABASE shop SET search_path = \"$user\", extra, public;")
    setup = %(setup: psql "$DATABASE_URL" -c "DELETE FROM notes WHERE id = 2")
    app = tiny_app('note value("SELECT count(*) FROM notes"), value("SHOW search_path")', "database: #{server.url("shop")}\n#{setup}")
    assert_only_read(server, "shop") { check(app, env: {"DATABASE_URL" => server.url("shop"), "PGDATABASE" => "shop"}) }

    assert_equal ["1", '"$user",', "extra,", "public"], journal.first
  end

  def test_the_run_s_own_server_has_the_original_s_settings_extensions_and_rights
    server("work_mem=7MB", "random_page_cost=1.5", "timezone=Asia/Tokyo", "archive_command=false")
    original
    server.admin(<<~SQL, "shop")
      CREATE EXTENSION dblink;
      ALTER DATABASE shop SET shop.tenant = 'it''s';
      ALTER DATABASE shop SET jit = on;
      ALTER ROLE app SET jit = off;
    SQL
    link = server.url("shop").gsub("'", "''")
    app = tiny_app(<<~RUBY, "database: #{server.url("shop")}")
      note(*%w[work_mem random_page_cost timezone fsync shop.tenant jit is_superuser].map { |name| value("SHOW \#{name}") })
      value("SELECT dblink_exec('#{link}', 'DELETE FROM notes')") rescue note($!.class)
    RUBY
    assert_only_read(server, "shop") { check(app) }

    assert_equal %w[7MB 1.5 Asia/Tokyo off it's off off], journal.first
    assert_match(/\APG::/, journal.dig(1, 0))
  end

  def test_a_gem_install_cannot_reach_the_original
    original
    write("tiny/tiny.gemspec", 'Gem::Specification.new("tiny", "1") { _1.summary = _1.author = "a" }')
    app = counting_app
    write("app/Gemfile", <<~RUBY)
      installing = ENV["CARGO_HOME"]
      system(#{clients_of_original.first.inspect}) if installing
    RUBY
    run = assert_only_read(server, "shop") { check(app, "--set", "gem.tiny=#{tmp}/tiny", status: 3) }

    assert_includes run.err, "Your own databases are there"
  end

  # Paceline does not know 127.1 as loopback, so it takes the server for another host's.
  def test_cpu_time_that_cannot_be_counted_is_said_with_the_verdict
    original
    config = "database: #{server.url("shop").sub("127.0.0.1", "127.1")}\nallow_hosts: ['127.1']"
    run = compare(tiny_app('value("SELECT 1")', config), *TWO, "--metric", "cpu_ms")

    assert_includes run.warnings.fetch("database_relay"), "it is on another host"
    assert_includes run.warnings.fetch("database_cpu_missing"), "PostgreSQL at 127.1"
    assert_includes run.json["answer"].first, "the database server's CPU time is not counted"
  end

  def test_work_that_the_server_does_after_the_response_counts
    original
    app = tiny_app(<<~RUBY, "database: #{server.url("shop")}")
      value("SELECT 1")
      $db.send_query("#{BUSY}") if ENV["LATE"] == "1"
    RUBY
    prompt, late = compare(app, "--vary", "env.LATE=0,1", "--metric", "cpu_ms").variants("metrics", "cpu_ms")

    assert_operator late, :>, prompt * 3
  end

  def test_the_server_s_disk_is_found_without_a_superuser
    config = Paceline::Stores::Config.new("production", "primary", server.config.merge("database" => "postgres"))

    assert_equal server.admin("SHOW data_directory;").first, Paceline::Stores::Postgresql.new(config, ENV.slice("PATH"), nil).folder
  end

  def test_a_kept_template_serves_until_the_original_changes
    original
    app = counting_app("keep_template: yes")
    assert_match(/has \d+ MB. Its copies need \d+ MB of disk and roughly \d+ s/, check(app).err)
    assert_includes check(app).err, "from its kept template"

    server.sql("shop", "#{ROWS} SELECT pg_stat_force_next_flush();")
    run = check(app)
    refute_includes run.err, "from its kept template"
    assert_path_exists shelf = run.err[/The template stays in (\S+)/, 1]

    check(counting_app("keep_template: no"))
    refute_path_exists shelf
    assert_equal [[], [2, 2, 4, 4]], [server.copies, counts.map(&:first)]
  end

  def test_behind_the_relay_a_kept_template_is_on_the_server
    original
    app = counting_app("#{RELAY}\nkeep_template: yes")
    check(app)
    assert_includes check(app).err, "from its kept template"
    assert_equal 1, server.copies.size

    check(counting_app("#{RELAY}\nkeep_template: no"))
    assert_empty server.copies
  end

  def test_a_server_that_is_newer_than_pg_dump_copies_the_original_itself
    newest_postgresql
    original
    before = [server.databases, server.dump("shop")]
    check(counting_app)
    assert_equal [before, [2]], [[server.databases, server.dump("shop")], counts.map(&:first)]

    run = assert_only_read(server, "shop") { check(counting_app, status: 3) }
    assert_match(/postgresql-client-18.*nothing is connected to `shop`/m, run.err)
  end

  def test_the_programs_of_the_server_s_version_are_found_behind_older_ones
    newest_postgresql
    original
    env = {"PATH" => "#{ENV["PATH"]}:#{server.bin}"}
    run = assert_only_read(server, "shop") { bench(counting_app, env:) }

    assert_equal [2], counts.map(&:first)
    refute_includes run.warnings, "database_relay"
  end

  def test_the_dump_of_a_newer_pg_dump_is_restored_with_its_rows_unchanged
    original
    server.sql("shop", "CREATE TABLE lines (line text); INSERT INTO lines VALUES ('SET lock_timeout = 0;');")
    server.create("copy")
    config = Paceline::Stores::Config.new("", "", server.config)
    client = Paceline::Stores::PostgresqlClient.new(config, ENV.slice("PATH")).using(NewestPostgresql::BIN)
    client.restore("copy") { |sql| client.dump_to(sql, "shop") }

    assert_includes client.dump("shop"), "SET transaction_timeout"
    assert_equal ["2", "SET lock_timeout = 0;"], server.sql("copy", "SELECT count(*) FROM notes; TABLE lines;")
  end

  def test_createdb_is_enough_for_extensions_that_only_a_superuser_may_create
    original
    server.admin("CREATE EXTENSION pg_stat_statements;", "shop")
    assert_only_read(server, "shop") { check(counting_app(RELAY)) }
    server.admin("CREATE EXTENSION earthdistance CASCADE;", "shop")
    check(tiny_app('note value("SELECT earth()")', "database: #{server.url("shop")}\n#{RELAY}"))

    assert_equal ["2", ["6378168"]], [journal.dig(0, 1), journal.last]
    assert_empty server.copies
  end

  def test_a_user_who_may_not_create_databases_is_told_how_to
    original
    forbid_copies

    assert_includes check(counting_app(RELAY), status: 3).err, "ALTER ROLE app CREATEDB"
  end
end
