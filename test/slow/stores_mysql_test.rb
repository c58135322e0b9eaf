# frozen_string_literal: true

require "support/stores_examples"

class StoresMysqlTest < EndToEnd
  include StoreExamples

  NOTES = "CREATE TABLE notes (id int AUTO_INCREMENT PRIMARY KEY, body text);"
  BUSY = "SELECT benchmark(300000, md5(rand()))"

  def server(...) = mariadb(...)

  def forbid_copies = server.admin("REVOKE ALL ON `paceline\\_%`.* FROM app;")

  def tls = %w[ssl-cert=CERTIFICATE ssl-key=CERTIFICATE require-secure-transport]

  def client(sql, database = nil) = "mariadb -e '#{sql}' #{database}"

  def clients_of_original
    places = ["--host=127.0.0.1 --port=#{server.port}", "--socket=#{server.socket}"]
    places.map { |place| "mariadb --no-defaults --user=root #{place} -e 'TRUNCATE shop.notes'" }
  end

  # The Rails app of the shared examples uses mysql2.
  def tiny_app(code, config)
    rack_app(code, config:, boot: <<~RUBY)
      require "trilogy"
      require "uri"
      def connect(url)
        uri = URI(url)
        Trilogy.new(host: uri.host, port: uri.port, username: uri.user, password: URI.decode_www_form_component(uri.password),
          database: uri.path[1..])
      end
      def value(sql) = ($db ||= connect(ENV.fetch("DATABASE_URL"))).query(sql).rows.flatten.first
    RUBY
  end

  # Whether the client programs get in with these settings of database.yml.
  def connects?(settings)
    config = Paceline::Stores::Config.new("", "", server.config.merge(settings))
    client = Paceline::Stores::MysqlClient.new(config, ENV.slice("PATH"), tmp)
    client.check_tls
    client.dump("shop").include?("CREATE TABLE")
  rescue Paceline::Error
    false
  end

  def test_the_clients_use_a_server_without_tls_only_if_the_app_would
    original
    modes = [nil, "disabled", "preferred", "required", "verify_ca", "verify_identity"]

    assert_equal [nil, "disabled", "preferred"], modes.select { connects?("ssl_mode" => _1) }
  end

  def test_the_clients_verify_the_server_if_the_app_would
    server(*tls)
    original
    stranger = {"sslca" => Dir.glob("/etc/ssl/certs/*.pem").min}
    accepted = [{}, {"ssl_mode" => "required"}, {"ssl_mode" => "verify_ca", "sslca" => server.certificate}]
    refused = [
      stranger, stranger.merge("ssl_mode" => "verify_ca"), {"ssl_mode" => "verify_ca"},
      {"ssl_mode" => "verify_identity"}, stranger.merge("ssl_mode" => "required", "sslverify" => true)
    ]

    assert_equal accepted, (accepted + refused).select { connects?(_1) }
  end

  def test_a_statement_cannot_name_the_original
    original
    app = ->(home) { tiny_app("value('DELETE FROM shop.notes') rescue note($!.message)", "database: #{server.url("shop")}\n#{home}") }
    assert_only_read(server, "shop") do
      check(app.call(""))
      assert_includes journal.first, "denied"
      assert_includes bench(app.call(RELAY), status: 3).err, "Paceline refused the database `shop`"
    end
  end

  def test_the_run_s_own_server_has_the_original_s_settings
    server("sql-mode=ANSI_QUOTES", "sort-buffer-size=1048576", "default-time-zone=+09:00", "log-bin=log", "collation-server=utf8mb4_bin")
    original
    names = %w[sql_mode sort_buffer_size time_zone log_bin collation_server innodb_flush_log_at_trx_commit skip_networking]
    check(tiny_app("note(*#{names}.map { |name| value('SELECT @@' + name) })", "database: #{server.url("shop")}"))

    assert_equal %w[ANSI_QUOTES 1048576 +09:00 1 utf8mb4_bin 0 1], journal.first
  end

  def test_the_knob_gives_the_same_rows_to_each_driver_and_to_sqlite
    original
    files = {"db/schema.rb" => "ActiveRecord::Schema[7.2].define(version: 0) { create_table(:notes) { |t| t.text :body } }"}
    code = 'ActiveRecord::Base.with_connection { |db| note db.adapter_name, db.select_values("SELECT body FROM notes") }'
    app = multi_db_app(code, databases: {production: server.config.merge("database" => "shop")}, files:, boot: <<~RUBY)
      require "mysql2"
      class Mysql2::Client # As an APM agent wraps it.
        alias_method :untraced_initialize, :initialize
        def initialize(options) = untraced_initialize(options)
      end
    RUBY
    assert_only_read(server, "shop") { compare(app, "--vary", "database=sqlite3,mysql2,trilogy") }

    assert_equal %w[Mysql2 SQLite Trilogy].map { |name| "#{name} zażółć it's".b }, journal.map { _1.join(" ").b }.uniq.sort
  end

  def test_without_an_address_each_driver_reaches_the_clients_default_server
    original
    databases = {production: server.config.except("host", "port").merge("database" => "shop", "adapter" => "trilogy")}
    app = multi_db_app('ActiveRecord::Base.with_connection { |db| note db.select_value("SELECT @@socket") }', databases:, config: RELAY)
    check(app, env: {"MYSQL_UNIX_PORT" => server.socket})

    assert_equal [[server.socket]], journal.uniq
  end

  # A changed collation makes the dump alter the original by name, around each trigger.
  def test_triggers_and_views_are_copied_and_work_on_the_copy
    original
    server.sql("shop", <<~SQL)
      CREATE TABLE audits (id int);
      CREATE TRIGGER audit AFTER INSERT ON notes FOR EACH ROW INSERT INTO audits VALUES (NEW.id);
      CREATE VIEW audited AS SELECT id FROM audits;
      ALTER DATABASE shop COLLATE utf8mb4_bin;
    SQL
    code = %(value("INSERT INTO notes (body) VALUES ('')"); note value("SELECT group_concat(id) FROM audited"))
    assert_only_read(server, "shop") { check(tiny_app(code, "database: #{server.url("shop")}")) }

    assert_equal %w[3], journal.first
  end

  def test_a_trigger_that_names_the_original_is_refused
    original
    server.sql("shop", "CREATE TABLE audits (id int); " \
      "CREATE TRIGGER audit AFTER INSERT ON notes FOR EACH ROW INSERT INTO shop.audits VALUES (NEW.id);")

    assert_includes assert_only_read(server, "shop") { check(counting_app, status: 3) }.err, "names the database `shop`"
  end
end
