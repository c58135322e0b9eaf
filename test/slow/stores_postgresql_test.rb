# frozen_string_literal: true

require "support/stores_examples"

class StoresPostgresqlTest < EndToEnd
  include StoreExamples

  NOTES = "CREATE TABLE notes (id serial PRIMARY KEY, body text);"

  def server(...) = postgresql(...)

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

  def test_the_server_s_disk_is_found_without_a_superuser
    config = Paceline::Stores::Config.new("production", "primary", server.config.merge("database" => "postgres"))

    assert_equal server.admin("SHOW data_directory;").first, Paceline::Stores::Postgresql.new(config, ENV.slice("PATH"), nil).folder
  end

  def test_a_kept_template_serves_until_the_original_changes
    original
    app = counting_app("keep_template: yes")
    assert_match(/has \d+ MB. Its copies need \d+ MB of disk and roughly \d+ s/, check(app).err)
    kept = server.copies
    assert_equal 1, kept.size

    assert_includes check(app).err, "from its kept template"
    assert_equal kept, server.copies

    server.sql("shop", "#{ROWS} SELECT pg_stat_force_next_flush();")
    refute_includes check(app).err, "from its kept template"
    assert_equal [1, []], [server.copies.size, server.copies & kept]

    check(counting_app("keep_template: no"))
    assert_equal [[], [2, 2, 4, 4]], [server.copies, counts.map(&:first)]
  end

  def test_a_user_who_may_not_create_databases_is_told_how_to
    original
    server.admin("ALTER ROLE app NOCREATEDB;")

    assert_includes check(counting_app, status: 3).err, "ALTER ROLE app CREATEDB"
  end
end
