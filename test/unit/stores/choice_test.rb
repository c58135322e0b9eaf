# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class ChoiceTest < Minitest::Test
  include Plans

  Made = Struct.new(:plan, :note, :empty)

  # Real SQLite files, each named after its one table. That of `fresh` is still in its write-ahead log.
  DATABASES = "#{__dir__}/databases"

  def box = (@box ||= Paceline::Sandbox::Box.new("#{tmp}/box", File.dirname(write("app/config.ru"))))

  # A configuration, with a database that has that table if one is named.
  def config(env, table = nil, name: "primary", **more)
    path = "db/#{env}-#{name}.sqlite3"
    Dir.glob("#{table}.db*", base: DATABASES).each do |file|
      write("app/#{path}#{file[/-wal/]}", File.binread("#{DATABASES}/#{file}"))
    end
    Paceline::Stores::Config.new(env, name, {"adapter" => "sqlite3", "database" => path}.merge(more.transform_keys(&:to_s)))
  end

  # With no PATH there is no client program, so no server can be reached.
  def copy(*configs, yaml: "", env: {})
    box.fill([])
    app = plan(yaml).app
    Paceline::Sandbox::Workspace.open do |workspace|
      engines = Paceline::Stores::Engines.new(box, workspace, env, app, Paceline::Secrets.new)
      choice = Paceline::Stores::Choice.new(configs, app, engines)
      copies = Paceline::Stores::Copies.new(choice.configs, engines)
      copies.make(box) { |engine, config, place| engine.import(config, place) }
      configs.each { |config| engines.sqlite.drop_from_box(config) }
      Made.new(copies.plan(box).map { |entry| entry.dig("settings", "database") }, choice.notes.first, copies.empty)
    end
  end

  def tables(made) = made.plan.map { |path| Dir.glob("#{path}*").map { File.binread(_1) }.join[/CREATE TABLE (\w+)/n, 1] }

  def test_production_data_comes_first_and_is_copied_just_once
    made = copy(config("production", "live"), config("development", "toys"))

    assert_equal [%w[live], nil, []], [tables(made), made.note, made.empty]
    assert_empty Dir.children("#{box.root}/db")
    assert_equal 2, Dir.children("#{box.origin}/db").size
  end

  def test_development_data_stands_in_for_an_empty_production_database
    made = copy(config("production", "schema_migrations"), config("production", name: "queue"),
      config("development", "toys"))

    assert_equal [["toys", nil], "development_data", %w[queue]], [tables(made), made.note.first, made.empty]
  end

  def test_no_data_is_noted_unless_a_setup_makes_some
    configs = [config("production"), config("development")]

    assert_equal "empty_database", copy(*configs).note.first
    assert_equal "empty_database", copy(*configs, yaml: "database: development").note.first
    assert_nil copy(*configs, yaml: "setup: bin/fill").note
  end

  def test_the_plan_can_name_an_environment_a_path_or_a_url
    configs = [config("production", "live"), config("staging", "toys")]

    ["staging", "db/staging-primary.sqlite3", "sqlite3://#{tmp}/app/db/staging-primary.sqlite3?timeout=5"].each do |source|
      assert_equal %w[toys], tables(copy(*configs, yaml: "database: #{source}"))
    end
    assert_refused("Did you mean `staging`?") { copy(*configs, yaml: "database: stagin") }
    assert_refused("no such file") { copy(*configs, yaml: "database: db/none.sqlite3") }
    write("app/db/dump.sql", "CREATE TABLE toys (id);")
    assert_refused("no SQLite database") { copy(*configs, yaml: "database: db/dump.sql") }
  end

  def test_a_replica_shares_its_primarys_copy
    primary = config("production", "live")
    replica = config("production", name: "replica", database: primary.database, replica: true)

    assert_equal %w[live live], tables(copy(primary, replica))
    assert_equal 1, Dir.children(box.data).size
  end

  def test_rows_that_are_still_in_the_write_ahead_log_are_copied
    assert_equal %w[fresh], tables(copy(config("production", "fresh")))
  end

  def test_a_database_that_cannot_be_copied_is_refused
    assert_refused("did not connect") { copy(config("production", adapter: "oracle_enhanced", host: "localhost")) }
  end

  def test_a_server_on_another_host_is_refused_however_it_is_named
    [{host: "db.test"}, {host: "localhost,db.test"}, {hostaddr: "db.test"}, {service: "db.test"}].each do |place|
      assert_refused("db.test", "allow_hosts") { copy(config("production", adapter: "postgresql", **place)) }
    end
    assert_refused("db.test") { copy(config("production", adapter: "postgresql"), env: {"PGHOST" => "db.test"}) }
    assert_refused("db.test") { copy(config("production", adapter: "trilogy", host: "db.test")) }
    assert_refused("db.test") { copy(yaml: "database: postgres://localhost/shop?host=db.test") }
  end

  def test_a_missing_client_program_is_named
    error = assert_raises(Paceline::Error) { copy(config("production", adapter: "mysql2", host: "db.test"), yaml: "allow_hosts: db.test") }

    assert_includes error.message, "apt-get install mariadb-client"
    assert_equal :missing_program, error.code
  end

  def test_what_named_data_lacks_is_empty_if_it_is_out_of_reach
    remote = {adapter: "postgresql", host: "db.test"}
    made = copy(config("production", **remote), config("production", name: "queue", **remote), config("development", "toys"),
      yaml: "database: development")

    assert_equal [["toys", nil], %w[queue]], [tables(made), made.empty]
    assert_includes made.note.last, "`queue` is out of reach"
  end
end
