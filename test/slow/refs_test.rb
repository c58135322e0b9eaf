# frozen_string_literal: true

require "support/rails_apps"
require "support/repositories"

class RefsTest < EndToEnd
  include RailsApps
  include Repositories

  def test_an_app_in_a_subfolder_gets_each_refs_code_and_the_ignored_files
    repo = File.join(tmp, "repo")
    app = rack_app(boot: 'note File.read("../shared/name"), File.read(".env"), File.exist?("extra")', name: "repo/web")
    write("repo/.gitignore", ".env\n")
    write("repo/web/.env", "key")
    %w[one two].each { |name| write("repo/shared/name", name) && commit(repo, name) }
    write("repo/shared/name", "uncommitted")
    write("repo/web/extra")
    run = assert_unchanged(repo) { compare(app, "--vary", "ref=one,HEAD,.") }

    assert_equal [%w[one key false], %w[two key false], %w[uncommitted key true]], journal.sort
    assert_equal [*git(repo, "rev-parse", "one", "two").split, nil], run.variants("observed", "commit")
  end

  def test_what_a_commit_builds_is_kept_for_the_next_run
    build = "mkdir -p node_modules public && echo p > node_modules/p && date +%s%N > public/b"
    app = rack_app(boot: 'note File.read("public/b").strip, File.read("node_modules/p").strip', config: "build: #{build.to_json}\n")
    commit(app, "one")
    2.times { bench(app, "--set", "ref=one", env: {"PACELINE_CACHE_SIZE" => nil}) }
    first, second = journal

    assert_equal "p", first.last
    assert_equal first, second
  end

  def test_a_ref_keeps_its_own_assets_though_setup_makes_some
    setup = "setup: mkdir -p public/assets && cp source public/assets/a && cp source data\n"
    app = rack_app(boot: 'note File.read("public/assets/a"), File.read("data")', config: setup)
    %w[source public/assets/a].each { write("app/#{_1}", "old") }
    commit(app, "one")
    write("app/source", "new")
    compare(app, "--vary", "ref=one,.")

    assert_equal [%w[new new], %w[old new]], journal.sort
  end

  def test_an_unknown_ref_is_named_with_those_that_exist
    commit(app = rack_app, "release")

    assert_match(/has no ref `releese`. Did you mean `release`/, compare(app, "--vary", "ref=releese,.", status: 2).err)
  end

  def test_a_ref_runs_without_the_index_that_the_data_already_has
    app = app_with_migration("add_index :notes, :text")
    fill_database(database = File.join(outside, "production.sqlite3"), "kept")
    execute!("bin/rails", "db:migrate", chdir: app, env: {"RAILS_ENV" => "production", "SECRET_KEY_BASE" => "x", "SCHEMA" => "#{tmp}/schema.rb"})
    assert_unchanged(File.dirname(database)) { compare(app, "--vary", "ref=before,after") }

    assert_equal [%w[before 0], %w[after 1]].sort, journal.uniq.sort
  end

  def test_a_migration_that_cannot_be_undone_is_refused
    app = app_with_migration('execute "UPDATE notes SET text = upper(text)"')
    fill_database(File.join(outside, "production.sqlite3"), "kept")

    assert_match(/IrreversibleMigration.*schema that is ahead/m, compare(app, "--vary", "ref=before,.", status: 3).err)
  end

  private

  def app_with_migration(change)
    rails_app("").tap do |app|
      write("app/.gitignore", "/log\n/tmp\n/.bundle\n")
      write("app/config.ru", <<~'RUBY')
        require_relative "config/environment"
        run(lambda do |_|
          indexes = ActiveRecord::Base.with_connection { |connection| connection.indexes(:notes).size }
          File.write(ENV["JOURNAL"], "#{Dir.exist?("db/migrate") ? "after" : "before"} #{indexes}\n", mode: "a")
          [200, {}, ["ok"]]
        end)
      RUBY
      commit(app, "before")
      write("app/db/migrate/20260101000000_change.rb", "class Change < ActiveRecord::Migration[7.2]\n  def change = #{change.sub(" ", "(")})\nend\n")
      commit(app, "after")
    end
  end
end
