# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class StoreConfigTest < Minitest::Test
  include Plans

  def values(url) = Paceline::Stores::Config.from_url(url, "production", "primary").values

  def test_urls_are_read_in_their_usual_forms
    assert_equal({"username" => "ann", "password" => "p@s+s/", "host" => "::1", "port" => "5433",
                  "database" => "shop", "adapter" => "postgresql"},
      values("Postgres://ann:p@s+s%2F@[::1]:5433/shop"))
    assert_equal({"username" => "ann", "database" => "shop", "host" => "/run/pg", "adapter" => "postgresql"},
      values("postgresql:///shop?host=%2Frun%2Fpg&user=ann"))
    assert_equal({"host" => "localhost", "adapter" => "mysql2"}, values("mysql://localhost/"))
  end

  def test_a_broken_url_is_refused_without_its_password
    message = assert_raises(Paceline::InputError) { values("postgres://ann:dam/son@localhost/shop") }.message

    assert_includes message, "%2F"
    refute_match(/dam|son/, message)
  end

  def test_the_url_of_a_copy_reads_back_as_its_settings
    random = Random.new(1)
    signs = "aZ9 %+@:/?&=#'\\é".chars
    word = -> { Array.new(random.rand(1..8)) { signs.sample(random:) }.join }
    200.times do
      settings = {
        "adapter" => %w[postgresql mysql2].sample(random:), "database" => "paceline_1", "username" => word.call,
        "password" => word.call, "host" => ["localhost", "::1", "/run/#{word.call}"].sample(random:), "port" => "5433"
      }
      env = {"DATABASE_URL" => "postgres://db.test/live?pool=9&dbname=live&host=db.test"}
      url = Paceline::Stores::Variables.of([{"name" => "primary", "settings" => settings}], env).fetch("DATABASE_URL")

      assert_equal settings.merge("pool" => "9"), values(url), url
    end
  end

  def test_a_plan_keeps_no_password
    made = plan("database: postgres://ann:dam@son@localhost/shop?password=plum", vary: ["database=sqlite,mysql://ann:damson@localhost"])

    assert_equal ["database=sqlite3", "database=mysql://ann:[secret]@localhost"], made.variants.map(&:name)
    refute_match(/dam|son|plum/, made.to_h.values_at("app", "variants").inspect.gsub(tmp, ""))
  end

  def test_the_knob_takes_a_driver_or_a_server_but_no_data
    assert_refused("Did you mean `trilogy`?") { plan(vary: ["database=trilogi,pg"]) }
    assert_refused("same data") { plan(vary: ["database=sqlite3,postgres://localhost/shop"]) }
  end

  def test_processes_are_a_map_or_a_list_of_commands
    assert_equal({"jobs" => "bin/jobs"}, plan("processes: {jobs: bin/jobs}").app.processes)
    assert_equal({"bin/jobs" => "bin/jobs"}, plan("processes: bin/jobs").app.processes)
    assert_refused("paceline.yml:2", "needs a command") { plan("processes:\n  jobs:") }
    assert_refused("auto, yes or no") { plan("keep_template: sometimes") }
  end
end
