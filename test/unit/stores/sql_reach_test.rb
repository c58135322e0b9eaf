# frozen_string_literal: true

require "test_helper"
require "paceline/probe/paceline_probe/sql_reach"

class SqlReachTest < Minitest::Test
  def find(sql) = PacelineProbe::SqlReach.new(%w[shop shop_test café a.b]).find(sql)

  def test_it_finds_another_database_by_name
    ["DELETE FROM shop.notes", "insert into `shop` . `notes` values ('\xff')", "UPDATE shop.notes SET a = 1", "USE shop;",
      "DROP DATABASE IF EXISTS `shop`", "TRUNCATE shop.notes", "SELECT 'it\\'s' FROM (shop.notes)"].each do |sql|
      assert_equal "shop", find(sql), sql
    end
    assert_equal %w[shop_test café], [find("USE shop_test"), find("SELECT * FROM café.notes")]
  end

  def test_it_leaves_tables_and_text_of_the_same_name_alone
    ["SELECT shop.id FROM shop WHERE shop.id = 1", "INSERT INTO notes VALUES ('it''s from shop.example')", "USE shopping",
      "SELECT * FROM workshop.notes", "USE axb"].each { |sql| assert_nil find(sql), sql }
    assert_nil PacelineProbe::SqlReach.new([]).find("USE shop")
  end
end
