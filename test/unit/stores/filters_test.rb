# frozen_string_literal: true

require "test_helper"

class StoreFiltersTest < Minitest::Test
  OTHERS = {"shop" => %w[notes tidy], "shop_test" => [], "café" => %w[notes]}.freeze

  def mysql = Paceline::Stores::MysqlFilter.new("paceline_1_", OTHERS)

  def postgresql = Paceline::Stores::PostgresqlFilter.new("paceline_1_")

  def test_mysql_s_sql_may_not_name_another_database
    ["DELETE FROM shop.notes", "insert into `shop` . `notes` values ('\xff')", "UPDATE notes, shop.notes b SET b.a = 1",
      "USE shop;", "DROP DATABASE IF EXISTS `shop`", "TRUNCATE/**/shop.notes", "SELECT 'it\\'s' FROM (shop.notes)",
      "CREATE INDEX i ON shop.notes (id)", "SELECT shop.tidy()", "CREATE TABLE shop.fresh (id int)",
      "SELECT 1; /*!50000 DELETE FROM \"shop\".notes */", "-- it's\nDELETE FROM shop.notes -- '"].each do |sql|
      assert_equal "the database `shop`", mysql.find(sql), sql
    end
    assert_equal "café", mysql.database_in("CREATE VIEW v AS SELECT * FROM café.notes")
    assert_equal "shop", mysql.database_in("CREATE PROCEDURE p() EXECUTE IMMEDIATE 'DELETE FROM shop.notes'")
  end

  def test_mysql_s_sql_may_not_change_the_server
    ["SET GLOBAL sql_mode = ''", "SET @a = 1, @@global.sql_mode = ''", "DROP USER app", "PREPARE s FROM @text",
      "CREATE TABLE t (id int) ENGINE=FEDERATED", "DELETE FROM mysql.user", "SELECT 1 INTO OUTFILE 'a'"].each do |sql|
      refute_nil mysql.find(sql), sql
    end
  end

  def test_mysql_s_ordinary_sql_passes
    ["SELECT shop.id FROM shop WHERE shop.id = 1", "INSERT INTO notes VALUES ('it''s from shop.notes')", "USE paceline_1_v1",
      "SELECT * FROM workshop.notes USE INDEX (a)", "SET NAMES utf8mb4, @@SESSION.sql_mode = @@GLOBAL.sql_mode",
      "ALTER TABLE notes DROP user, CHANGE a b int", "UPDATE notes SET global = 1 /* from shop.notes */",
      "INSERT INTO shop VALUES (1) ON DUPLICATE KEY UPDATE shop.id = 2", "ALTER DATABASE CHARACTER SET utf8mb4",
      "SELECT `shop`.* FROM `shop`", 'SELECT "drop database shop"'].each { |sql| assert_nil mysql.find(sql), sql }
  end

  def test_postgresql_s_sql_may_not_reach_beyond_the_copies
    ["drop database shop", 'ALTER /* a */ DATABASE "shop" RENAME TO b', "SELECT 'a\\'; DROP DATABASE IF EXISTS shop",
      "REVOKE ALL ON DATABASE paceline_1_v1, shop FROM app", "DO $$BEGIN EXECUTE 'ALTER DATABASE shop SET a.b = 1'; END$$",
      "SELECT public.dblink_exec('dbname=shop', 'DELETE FROM notes')", 'CREATE EXTENSION IF NOT EXISTS "dblink"',
      "CREATE USER MAPPING FOR app SERVER shop", "ALTER SYSTEM SET fsync = off", "ALTER ROLE app PASSWORD 'a'",
      "DROP OWNED BY app", "COPY notes TO PROGRAM 'psql shop'", "GRANT admin TO app"].each do |sql|
      refute_nil postgresql.find(sql), sql
    end
  end

  def test_postgresql_s_ordinary_sql_passes
    ["INSERT INTO notes VALUES ('how to drop database shop', E'it\\'s; drop role a', $a$; alter system$a$)",
      "ALTER DATABASE paceline_1_v1 SET timezone = 'UTC'", 'ALTER TABLE notes DROP role, ALTER "user" TYPE text',
      "GRANT SELECT ON notes TO reader", "COPY notes TO STDOUT WITH DELIMITER ','", "SELECT dblink FROM notes -- drop database shop",
      "SELECT current_database(), created_at FROM notes"].each { |sql| assert_nil postgresql.find(sql), sql }
  end
end
