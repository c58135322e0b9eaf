# frozen_string_literal: true

require "test_helper"

class AddressesTest < Minitest::Test
  include Paceline::Stores

  def addresses(url, env = {}) = Addresses.of(Config.from_url(url, "", ""), env)

  def test_a_local_server_is_also_behind_its_default_socket
    assert_empty %w[127.0.0.1:5433 /run/postgresql/.s.PGSQL.5433] - addresses("postgres://127.0.0.1:5433/shop")
    assert_empty %w[localhost:6000 /srv/.s.PGSQL.6000] - addresses("postgres:///shop", "PGHOST" => "/srv", "PGPORT" => "6000")
    assert_empty %w[localhost:3306 /srv/my.sock /tmp/mysql.sock] - addresses("mysql2:///shop?socket=/srv/my.sock")
  end

  def test_another_host_has_one_address_and_a_file_has_none
    assert_equal [%w[db.test:5432], %w[db.test:3306], []], %w[postgres://db.test/a trilogy://db.test/a a.db].map { addresses(_1) }
  end

  def test_servers_are_known_before_the_app_has_run
    write("config/database.yml", <<~YAML)
      test: {adapter: postgresql, host: one.test, port: <%= ENV.fetch("PORT") { 5433 } %>}
      production: {adapter: postgresql, host: <%= secret_host %>}
    YAML
    env = {"QUEUE_DATABASE_URL" => "trilogy://two.test/a", "DATABASE_URL" => "postgres:bad"}

    assert_equal %w[one.test:5433 three.test:5432 two.test:3306],
      Addresses.declared(tmp, env, ["postgres://three.test/a", "development", nil]).sort
  end

  def test_a_database_yml_with_branches_declares_nothing
    write("config/database.yml", "<% if true %>\ntest: {adapter: postgresql}\n<% end %>\n")

    assert_empty Addresses.declared(tmp, {}, [])
  end

  def test_a_password_is_found_by_the_server_s_address
    file = write("pgpass", "# a comment\ndb.test:*:*:app:other\nlocalhost:5432:*:app:a\\:b\n")

    assert_equal ["a:b", nil], %w[app ann].map { |user| Pgpass.find(file, ["localhost", "5432", "postgres", user]) }
  end
end
