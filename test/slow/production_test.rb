# frozen_string_literal: true

require "support/stores"

# The knobs `rows` and `db_latency`.
class ProductionTest < EndToEnd
  include StoreServers

  SHOP = File.join(ROOT, "test/fixtures/rows/shop.rb")
  ALL = {"" => 3, "tags" => 1}.freeze
  SOUND = {
    "originals_lost" => [], "wrong_counters" => [], "invalid" => 0, "tags_by_shop" => [2], "foreign_keys" => 3
  }.freeze

  def test_sqlite_keeps_every_key_right = assert_multiplies("adapter" => "sqlite3", "database" => "#{tmp}/shop.db")

  def test_postgresql_keeps_every_key_right
    postgresql.create("shop")
    assert_multiplies(postgresql.config.merge("database" => "shop"))
  end

  def test_mariadb_keeps_every_key_right
    mariadb.create("shop")
    assert_multiplies(mariadb.config.merge("database" => "shop", "adapter" => "trilogy"))
  end

  def test_lookup_tables_stay_unless_they_are_named
    output = execute!(RbConfig.ruby, File.join(ROOT, "test/fixtures/rows/tracker.rb"), '{"": 3}', '{"": 3, "kinds": 3}')
    kept = output.lines.map { |line| JSON.parse(line).select { |_, (before, after)| before == after }.keys }

    assert_equal [%w[kinds priorities roles settings states workflows], %w[priorities roles settings states]], kept
  end

  def test_each_variant_has_its_own_size_and_latency_also_from_the_cache
    app = notes_app
    cached = {env: {"PACELINE_CACHE_SIZE" => "1GB", "XDG_CACHE_HOME" => "#{tmp}/cache"}}
    run = assert_unchanged(app) { compare(app, "--vary", "rows=5x,1x", "--set", "db_latency=2ms", "--counts", **cached) }

    assert_equal %w[10 2], journal.flatten.uniq.sort
    assert_equal [{"notes" => [2, 10], "states" => [1, 1]}, nil], run.variants("observed", "rows")
    assert_includes paceline("report", run.json["run"], "--verbose").out, "rows multiplied from 3 to 11"
    assert_includes run.warnings.fetch("rows_kept"), "not multiplied: states."
    assert_equal [2, 2], run.variants("observed", "db_latency_ms").map(&:round)
    assert_operator run.variants("metrics", "mean_ms").first, :>, 10 * 2 * 0.9
    assert_equal [[2.0, 10.0]], run.json.dig("growth", 0, "queries").select { _1["sql"].include?("WHERE") }.map { _1["count"] }
    assert_empty run.json["responses"]

    audit = paceline("audit", app, *%w[--set rows=3x --set db_latency=500ms --warmup 1 --round-time 0.1s --format json], **cached).json
    assert_equal [[2, 6], %w[6]], [audit.dig("observed", "rows", "notes"), journal.last]
    assert_operator audit["findings"].find { _1["code"] == "n_plus_one" }["cost_ms"], :>, 3.9 * 500
    assert_match(/rows.nodes names no table.*Did you mean `notes`/m, check(app, "--set", "rows.nodes=2x", status: 2, **cached).err)
  end

  private

  # A confined app can write among the package caches.
  def journal_path = (@journal_path ||= write("cache/paceline/packages/journal"))

  def notes_app
    files = {"app/models/note.rb" => "class Note < ActiveRecord::Base; end"}
    databases = {production: {adapter: "sqlite3", database: "notes.db"}}
    multi_db_app("note(Note.count); Note.ids.map { Note.find(_1).id }", databases:, files:).tap do |app|
      sql = <<~SQL
        CREATE TABLE states (id integer PRIMARY KEY); INSERT INTO states VALUES (1);
        CREATE TABLE notes (id integer PRIMARY KEY, state_id integer, created_at datetime);
        INSERT INTO notes (id, state_id) VALUES (1, 1), (2, 1);
      SQL
      execute!(RbConfig.ruby, "-rsqlite3", "-e", "SQLite3::Database.new(ARGV[0]).execute_batch(ARGV[1])", "#{app}/notes.db", sql)
    end
  end

  def assert_multiplies(config)
    cases = [ALL, {"orders" => 4, "lines" => 6}, {"" => 3}, {"shops_tags" => 2}, {"shops" => 10_000, "room" => 0}]
    output = execute!(RbConfig.ruby, SHOP, config.to_json, *cases.map(&:to_json))
    all, some, short_key, no_parent, no_room = output.lines.map { JSON.parse(_1) }

    assert_all_tables(all)
    assert_some_tables(some)
    assert_match(/table tags cannot be multiplied: its unique key on name.*rows.tags=1x/, short_key.values.join(" "))
    assert_match(/table shops_tags cannot .* under the same parents.*rows.shops=2x/, no_parent.values.join(" "))
    assert_equal "disk_full", no_room["code"]
    assert_equal [true] * 3, [short_key, no_parent, no_room].map { _1["unchanged"] }
  end

  # One order had the buyer 0, and so have its copies. The cover of a tag is not copied, as the tag is not.
  def assert_all_tables(found)
    rows = {"shops_tags" => 12, "visits" => 6, "logs" => 6, "delayed_jobs" => 1, "covers" => 4, "notes" => 12, "lines" => 18,
            "orders" => 6, "coupons" => 3, "tags" => 2, "profiles" => 6, "shops" => 6}
    expected = SOUND.merge("rows" => rows, "dangling" => {"Order#buyer 0" => 3}, "orders_by_shop" => [1] * 6,
      "coupons_used" => 3, "shops_logged" => 6, "replies_apart" => 0, "logs_then" => 7)

    assert_equal expected, found.except("next_id")
    assert_operator found["next_id"], :>, 6
  end

  def assert_some_tables(found)
    assert_equal SOUND.merge("orders_by_shop" => [4, 4], "coupons_used" => 1), found.slice(*SOUND.keys, "orders_by_shop", "coupons_used")
    assert_equal({"shops" => 2, "orders" => 8, "lines" => 36, "notes" => 4}, found["rows"].slice("shops", "orders", "lines", "notes"))
    assert_equal ["Order#buyer 0"], found["dangling"].keys
  end
end
