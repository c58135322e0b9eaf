# frozen_string_literal: true

require "test_helper"

class DatabaseFileTest < Minitest::Test
  CODE = Paceline::Stores::DatabaseFile::CODE

  def test_reads_of_the_environment_are_filled_in
    production, queue, development = configs(<<~YAML, "PASS" => "sesame")
      # <% this is a comment %>
      default: &default
        adapter: postgresql
        pool: <%= ENV.fetch("RAILS_MAX_THREADS") { 5 } %>
        host: <%= ENV["HOST"] || "localhost" %>
        port: <%= ENV.fetch('PORT', 5433) %>
      development: *default
      production:
        primary: { <<: *default, password: <%= ENV["PASS"] %> }
        queue: { <<: *default, host: <%= Rails.application.credentials.host %> }
    YAML
    assert_equal({"host" => "localhost", "port" => "5433", "password" => "sesame"}, production.connection)
    assert_equal [CODE, "5", "development"], [queue["host"], development["pool"], development.env]
  end

  def test_database_url_wins_as_in_rails
    found = configs("production:\n  adapter: postgresql\n  host: localhost\n", "DATABASE_URL" => "postgres://db.invalid/shop")
    assert_equal ["db.invalid"], found.map { _1["host"] }
  end

  def test_code_is_never_run
    assert_equal CODE, configs("production:\n  url: <%= File.write('#{tmp}/ran', '') %>\n").first["host"]
    error = assert_raises(Paceline::Error) { configs("<% File.write('#{tmp}/ran', '') %>\nproduction:\n  adapter: mysql2\n") }
    assert_includes error.message, "holds Ruby code"
    refute_path_exists "#{tmp}/ran"
  end

  def test_a_file_as_windows_saves_it
    assert_equal [:mysql], configs("\uFEFFproduction:\r\n\r\n  adapter: mysql2\r\n").map(&:engine)
  end

  private

  def configs(text, env = {}) = Paceline::Stores::DatabaseFile.new(write("database.yml", text), env).configs(%w[production development])
end
