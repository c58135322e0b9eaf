# frozen_string_literal: true

require_relative "../support/stores"

class DoctorDatabasesTest < EndToEnd
  include StoreServers

  def test_postgresql_of_an_app_whose_production_account_is_missing
    server = postgresql("max_connections=12")
    write("app/config/database.yml", YAML.dump("production" => server.config.merge("username" => "nobody"), "development" => server.config))
    finding = connections("app")
    assert_equal "warning", finding["status"]
    assert_match(/\A[1-9] free in PostgreSQL at 127.0.0.1/, finding["value"])
    assert_includes finding["remedy"], "max_connections"

    refused = connections("--database", server.url("shop").sub(/app:.*@/, "app:wrong-4711@"))
    assert_equal "unknown", refused["status"]
    refute_includes refused.to_s, "wrong-4711"
  end

  def test_mariadb_by_its_url
    finding = connections("--database", mariadb("max-connections=5000").url("shop"))
    assert_equal "ok", finding["status"]
    assert_match(/\A\d{3,4} free in /, finding["value"])
  end

  private

  def connections(*arguments)
    found = paceline("doctor", *arguments, "--format", "json").json["findings"].select { _1["name"] == "database connections" }
    assert_equal 1, found.size
    found.first
  end
end
