# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class DataCopyTest < Minitest::Test
  include Plans

  # Real SQLite files, each named after its one table. That of `fresh` is still in its write-ahead log.
  DATABASES = "#{__dir__}/databases"

  def box = (@box ||= Paceline::Sandbox::Box.new("#{tmp}/box", File.dirname(write("app/config.ru"))))

  # A configuration, with a database that has that table if one is named.
  def config(env, table = nil, name: "primary", **more)
    path = "db/#{env}-#{name}.sqlite3"
    Dir.glob("#{table}.db*", base: DATABASES).each do |file|
      write("app/#{path}#{file[/-wal/]}", File.binread("#{DATABASES}/#{file}"))
    end
    {"env" => env, "name" => name, "adapter" => "sqlite3", "database" => path}.merge(more.transform_keys(&:to_s))
  end

  def copy(*configs, yaml: "")
    box.fill([])
    Paceline::Sandbox::DataCopy.new(configs, plan(yaml).app, box).tap(&:copy)
  end

  def tables(copy)
    copy.plan(box.data).map { |entry|
      Dir.glob("#{entry["path"]}*").map { |file|
        File.binread(file)
      }.join[/CREATE TABLE (\w+)/n, 1]
    }
  end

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
    assert_nil copy(*configs, yaml: "setup: bin/fill").note
  end

  def test_the_plan_can_name_an_environment_a_path_or_a_url
    configs = [config("production", "live"), config("staging", "toys")]

    ["staging", "db/staging-primary.sqlite3", "sqlite3://#{tmp}/app/db/staging-primary.sqlite3?timeout=5"].each do |source|
      assert_equal %w[toys], tables(copy(*configs, yaml: "database: #{source}"))
    end
    assert_refused("Did you mean `staging`?") { copy(*configs, yaml: "database: stagin") }
    assert_refused("no such file") { copy(*configs, yaml: "database: db/none.sqlite3") }
  end

  def test_a_replica_shares_its_primarys_copy
    primary = config("production", "live")
    made = copy(primary, primary.merge("name" => "replica", "replica" => true))

    assert_equal 1, made.plan(box.data).uniq { |entry| entry["path"] }.size
  end

  def test_rows_that_are_still_in_the_write_ahead_log_are_copied
    assert_equal %w[fresh], tables(copy(config("production", "fresh")))
  end

  def test_a_database_that_cannot_be_copied_is_refused
    assert_refused("did not connect") { copy(config("production", adapter: "oracle_enhanced", host: "localhost")) }
    assert_refused("db.test", "allow_hosts") { copy(config("production", adapter: "oracle_enhanced", host: "db.test")) }
  end
end
