# frozen_string_literal: true

require_relative "editing"

class FixWritersTest < Minitest::Test
  include Editing

  Writers = Fix::Writers
  SCHEMA = <<~RUBY
    ActiveRecord::Schema[7.2].define(version: 2025_01_01_000002) do
      create_table "posts", force: :cascade do |t|
        t.text "body"
        t.index ["topic_id"], name: "index_posts_on_topic_id"
      end
    end
  RUBY

  def test_a_loop_of_writes_gets_one_transaction
    assert_equal "Topic.transaction { topics.each(&:touch) } # why\n", transaction("topics.each(&:touch) # why\n", 1)
    assert_equal "def a\n\tTopic.transaction do\n\t\tts.each do |t|\n\n\t\t\tt.update!(n: t.n + 1)\n\t\tend\n\tend\nend\n",
      transaction("def a\n\tts.each do |t|\n\n\t\tt.update!(n: t.n + 1)\n\tend\nend\n", 4)
  end

  def test_a_loop_may_read_the_requests_parameters
    assert_equal "Topic.transaction { ts.each { |t| t.update!(n: params[:n].to_i) } }", transaction("ts.each { |t| t.update!(n: params[:n].to_i) }", 1)
  end

  def test_a_loop_that_could_see_the_difference_gets_none
    [
      "ts.each { |t| t.touch; notify(t) }", "ts.each { |t| t.update(a: 1) }", "ts.each(&:save)",
      "ts.each { |t| t.update!(a: Api.fetch) }", "ts.each { |t| t.update!(a: lookup(t)) }",
      "ts.each do |t| t.touch; rescue; end", "ts.each { |t| t.touch or break }"
    ].each { |code| assert_unsafe(/does more than write/) { transaction(code, 1) } }
    assert_unsafe(/see `lookup` in line 3\./) { transaction("ts.each do |t|\n  t.touch\n  t.update!(a: [lookup])\nend", 2) }
    assert_unsafe(/not directly in a loop/) { transaction("def bump = touch", 1) }
    assert_unsafe(/cannot be moved/) { transaction("ts.each do |t|\n  t.update!(a: 'x\n y')\nend", 2) }
  end

  def test_a_loop_of_one_partial_becomes_a_collection
    assert_equal %(<ul>é\n  <%= render partial: "row", collection: @topics, as: :topic %><%# why %>\n</ul>),
      collection(%(render "row", topic: %><%# why))
    assert_includes collection(%(render :partial => 'row', :locals => {:item => topic, :user => @user})),
      %(<%= render :partial => 'row', :collection => @topics, :as => :item, :locals => {:user => @user} %>)
    assert_includes collection("render topic"), "<%= render @topics %>"
  end

  def test_a_loop_that_would_render_something_else_stays
    assert_unsafe(/more in it/) { collection(%(render "row", topic: topic %><hr><%#)) }
    assert_unsafe(/more in it/) { collection("render name, topic: topic") }
    assert_unsafe(/may differ/) { collection(%(render "row", topic: topic, odd: cycle(1, 2))) }
    assert_unsafe(/counter/) { collection(%(render "row", topic: topic), "<%= local_assigns.keys %>\n") }
    assert_unsafe(/would touch/) { collection(%(render "row", topic: topic), "<a></a>") }
  end

  def test_an_index_has_a_migration_and_its_line_in_the_schema
    migration, schema = index([%w[created_at], %w[created_at id], %w[user_id]], concurrent: true)

    assert_equal ["db/migrate/20260203040506_add_index_to_posts_on_created_at_id_user_id.rb", <<~RUBY], migration
      class AddIndexToPostsOnCreatedAtIdUserId < ActiveRecord::Migration[7.2]
        disable_ddl_transaction!

        def change
          add_index :posts, [:created_at, :id], algorithm: :concurrently
          add_index :posts, :user_id, algorithm: :concurrently
        end
      end
    RUBY
    assert_includes schema.last, "version: 2026_02_03_040506)"
    assert_equal %w[created_at topic_id user_id], schema.last.scan(/^    t.index \["(\w+)/).flatten
  end

  def test_an_index_whose_name_is_taken_or_too_long_gets_its_own
    [%w[topic_id], ["a" * 60]].each do |columns|
      migration, schema = index([columns])
      name = migration.last[/name: "(\w+)"/, 1]

      assert_operator name.size, :<=, 62
      assert_equal 1, schema.last.scan(%("#{name}")).size
      refute_includes migration.last, "concurrently"
    end
  end

  def test_a_new_migration_comes_after_all_others
    now = Time.utc(2026, 2, 3, 4, 5, 6)
    versions = [[], %w[009], %w[001 20300101000000]].map { Writers::Index.next_version(_1, now) }

    assert_equal %w[20260203040506 010 20300101000001], versions
  end

  def test_a_setting_is_changed_in_place_or_added
    assert_equal "config.log_level = :info # x", setting("config.log_level = :debug # x")
    assert_equal "config.log_level = ENV.fetch('L', 'info')", setting("config.log_level = ENV.fetch('L', 'debug')")
    assert_equal "App.configure do\n  a\n  config.log_level = :info\nend\n", setting("App.configure do\n  a\nend\n")
    assert_unsafe(/from a variable/) { setting(%(config.log_level = ENV.fetch("L", "info"))) }
    assert_unsafe(/from a variable/) { setting("config.log_level = level") }
  end

  def test_pumas_settings_replace_only_calls_that_always_run
    config = "threads count, count\nworkers 4 if big?\nbefore_fork { a }"
    lines = ["workers 2", "threads 1, 1", "before_fork { Process.warmup }"]

    assert_equal "threads 1, 1\nworkers 4 if big?\nbefore_fork { a }\nworkers 2\nbefore_fork { Process.warmup }\n",
      edited(config) { Writers::Puma.new(_1).edits(lines) }
  end

  private

  def transaction(code, line) = edited(code) { Writers::Transaction.new(_1, line).edits("Topic") }

  def setting(code) = edited(code) { Writers::Setting.new(_1).edits("config.log_level", ":info") }

  def collection(render, partial = "<li></li>\n")
    view = "<ul>é\n  <% @topics.each do |topic| %>\n    <%= #{render} %>\n  <% end %>\n</ul>"
    edited(view, "index.html.erb") { Writers::Collection.new(_1, 3, partial).edits }
  end

  def index(columns, concurrent: false)
    writer = Writers::Index.new("posts", columns, Fix::Source.new("db/schema.rb", SCHEMA))
    edits = writer.edits(version: "20260203040506", rails: "7.2", concurrent: concurrent, latest: "")
    edits.group_by(&:path).map { |path, own| [path, Fix::Edit.apply(own)] }
  end
end
