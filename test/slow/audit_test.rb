# frozen_string_literal: true

require "support/audits"
require "support/generated_apps"
require "support/stores"

class AuditForumTest < EndToEnd
  include Audits

  FORUM = File.join(ROOT, "examples/forum")
  CODES = {
    "wide_column" => "unused_columns", "unused_preload" => "unused_columns", "dynamic_finder" => "repeated_query",
    "partial_loop" => "repeated_render", "uncached_partial" => "repeated_render"
  }.freeze

  def test_it_finds_each_pitfall_at_its_line
    run = audit(FORUM, "--config", "#{FORUM}/pitfalls.yml", "--set", "env.RAILS_LOG_LEVEL=debug")
    level = File.readlines("#{FORUM}/config/environments/production.rb").index { |line| line.include?("log_level") } + 1
    marked = marks(FORUM).map { |name, *place| [CODES.fetch(name, name), *place] }

    assert_equal [*marked, ["settings", "config/environments/production.rb", level]].sort, places(run).sort
    assert_equal Paceline::Audit::Silences::CODES, places(run).map(&:first).uniq.sort
    run.json["findings"].each do |finding|
      line = File.readlines("#{FORUM}/#{finding["file"]}", chomp: true)[finding["line"] - 1]
      assert_equal line[/\A[^"']{0,20}/], finding["source"].to_h.fetch(finding["line"])[/\A[^"']{0,20}/]
    end
  end

  def test_it_finds_nothing_in_the_usual_scenario_or_in_the_remedies
    usual, pitfalls = %w[paceline pitfalls].map { |name| YAML.load_file("#{FORUM}/#{name}.yml") }
    usual["scenario"]["actions"].merge!(pitfalls["scenario"]["actions"])
    usual["scenario"]["data"]["account"] = "#{FORUM}/accounts.csv"
    config = write("paceline.yml", YAML.dump(usual.merge(pitfalls.slice("setup"))))
    run = audit(FORUM, "--config", config, "--set", "env.FORUM_PITFALLS=none", "--set", "proxy=nginx")

    assert_empty places(run), messages(run)
    refute_includes run.warnings.keys, "audit_incomplete"
  end
end

class AuditStoresTest < EndToEnd
  include Audits
  include StoreServers

  def test_on_postgresql = assert_finds_on(postgresql, "postgresql")

  def test_partial_indexes_on_sqlite = assert_judges_partial_indexes

  def test_partial_indexes_on_postgresql = assert_judges_partial_indexes("--set", "database=#{postgresql.url}")

  def test_on_mysql = assert_finds_on(mariadb, "mysql2")

  def test_on_rails_6_1_as_debian_has_it
    app = library_on("~> 6.1.0")
    execute!("bundle", "install", "--local", env: {"GEM_PATH" => nil}, chdir: app)
    run = audit(app, env: {"GEM_PATH" => nil})

    assert_match(/\A6\.1\./, run.json.dig("observed", "rails"))
    assert_finds_the_librarys_pitfalls(run)
  end

  def test_without_a_copy_it_explains_nothing_and_says_so
    config = write("paceline.yml", "setup: ruby db/fill.rb\ncopies: read_only\n")
    run = audit(LIBRARY, "--config", config, "--path", "/by_code", "--path", "/authors")

    assert_equal %w[n_plus_one], places(run).map(&:first) - ["settings"]
    assert_match(/no copy to run EXPLAIN on/, run.warnings.fetch("audit_incomplete"))
  end

  private

  def assert_judges_partial_indexes(*flags)
    app = library_with(<<~RUBY, schema: <<~SCHEMA)
      Book.where(code: "private-8", lent: true).ids
      Book.where(year: 1..5).ids
      Book.where(code: "private-7").ids # pitfall: missing_index
      Book.where(code: "private-7", lent: false).ids # pitfall: missing_index
      Book.order(:code).limit(3).ids # pitfall: missing_index
    RUBY
      add_index :books, :code, where: "lent = \#{connection.quoted_true}", name: "lent_codes"
      add_index :books, :year, where: "year IS NOT NULL"
    SCHEMA
    run = audit(app, "--path", "/page", *flags)

    assert_finds_on_the_page(app, run)
    assert_includes messages(run), "The partial index lent_codes does not fit this query."
  end

  def assert_finds_on(server, adapter)
    run = audit(LIBRARY, "--set", "database=#{server.url}")

    assert_equal adapter, run.json.dig("observed", "database")
    assert_finds_the_librarys_pitfalls(run)
  end
end

class AuditShardsTest < EndToEnd
  include Audits

  SHARDS = %w[one two three four five].freeze

  def test_the_same_statement_on_each_shard_is_no_repeat_but_a_loop_on_one_is
    app = library_with(<<~RUBY)
      #{SHARDS}.each_with_index do |shard, index|
        Sharded.connected_to(shard: shard.to_sym, role: :writing) do
          Sharded.count
          Sharded.where(id: index).to_a
          Sharded.create!
          3.times { |id| Sharded.where(id: id).count } # pitfall: n_plus_one
        end
      end
    RUBY
    databases = ["primary", *SHARDS].to_h { |name| [name, {"adapter" => "sqlite3", "database" => "db/#{name}.sqlite3"}] }
    write("library/config/database.yml", YAML.dump("production" => databases))
    SHARDS.each { |name| FileUtils.cp("#{app}/db/schema.rb", "#{app}/db/#{name}_schema.rb") }
    write("library/app/models/sharded.rb", <<~RUBY)
      class Shards < ActiveRecord::Base
        self.abstract_class = true
        connects_to shards: #{SHARDS.to_h { |name| [name.to_sym, {writing: name.to_sym}] }}
      end

      class Sharded < Shards
        self.table_name = "authors"
        def self.connected_to(...) = Shards.connected_to(...)
      end
    RUBY

    assert_finds_on_the_page(app, audit(app, "--path", "/page"))
  end
end

class AuditNewestRailsTest < EndToEnd
  include Audits
  include GeneratedApps

  def test_solid_caches_statements_are_told_as_the_caches
    app = library_with(<<~RUBY, schema: <<~SCHEMA, rails: RAILS)
      books = Book.limit(5).to_a
      books.each { |book| Rails.cache.fetch([:year, book.id]) { book.year } } # pitfall: n_plus_one
      render_to_string("books/cached", locals: {books: books})
    RUBY
      create_table :solid_cache_entries do |t|
        t.binary :key, :value
        t.datetime :created_at
        t.integer :key_hash, limit: 8, index: {unique: true}
        t.integer :byte_size
      end
    SCHEMA
    write("library/app/views/books/cached.html.erb", <<~ERB)
      <% books.each do |book| %><% cache book do %><%= book.year %><% end %><% end %>
      <%= render partial: "books/year", collection: books, as: :book, cached: true %>
    ERB
    edit("#{app}/Gemfile", /\z/, %(gem "solid_cache"\n))
    edit("#{app}/config/application.rb", "action_view/railtie]", "action_view/railtie active_job/railtie solid_cache]")
    edit("#{app}/config/application.rb", ":null_store", ":solid_cache_store")
    bundle(app, "install")
    run = audit(app, "--path", "/page")

    assert_equal [["app/controllers/pages_controller.rb", 4], ["app/views/books/cached.html.erb", 1]],
      places(run).reject { |code, *| code == "settings" }.map { |_, *place| place }.uniq.sort
    assert_includes messages(run), "reads the cache for each of 5 keys. Render its partial with `collection:` and `cached: true`"
    assert_includes messages(run), "The cache is read for each of 5 keys. Read them all at once, with `fetch_multi`"
    refute_includes messages(run), "solid_cache_entries"
  end

  def test_on_the_newest_rails_where_a_missing_jit_is_a_finding_too
    app = library_on(RAILS)
    bundle(app, "install")
    run = audit(app, "--set", "jit=off")
    jit = run.json.fetch("findings").find { |finding| finding["message"].start_with?("No JIT") }

    assert_match(/\A8\.1\./, run.json.dig("observed", "rails"))
    assert_equal ["settings", nil], jit.values_at("code", "cost_ms")
    assert_finds_the_librarys_pitfalls(run)
  end
end
