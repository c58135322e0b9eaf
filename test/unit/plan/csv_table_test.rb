# frozen_string_literal: true

require "test_helper"
require "csv"
require "unit/helpers/plans"
require "unit/helpers/properties"

class CsvTableTest < Minitest::Test
  include Plans
  include Properties

  CLEAN = "login,password\nzoë,007\nbob,1.50\n"

  def rows(text) = Paceline::Plan::CsvTable.new(write("accounts.csv", text)).rows(%w[login password])

  def test_files_as_spreadsheets_save_them_read_alike
    [
      CLEAN, "\uFEFF#{CLEAN}", CLEAN.gsub("\n", "\r\n"), CLEAN.tr(",", ";"), "sep=;\n#{CLEAN.tr(",", ";")}",
      "\uFEFF#{CLEAN.tr(",", "\t")}".encode("UTF-16LE"), CLEAN.encode("Windows-1252"), CLEAN.gsub(",", " , "),
      "Test accounts,\n,\n#{CLEAN}", CLEAN.gsub("\n", "\n,\n\n"), CLEAN.sub("login,password", "Login,PASSWORD"),
      CLEAN.gsub(/[^,\n]+/, '"\0"'), CLEAN.sub("bob", "login,password\nbob")
    ].each do |saved|
      assert_equal [{"login" => "zoë", "password" => "007"}, {"login" => "bob", "password" => "1.50"}], rows(saved),
        saved.inspect
    end
  end

  def test_any_cells_come_back_as_written
    cell = G.array(G.one_of(*%(a,;|"' \né).chars.map { |char| G.constant(char) }), max: 6).map { |chars| "<#{chars.join}>" }
    forall(G.array(G.tuple(cell, cell), min: 1, max: 4), G.choose(0..2)) do |table, choice|
      text = [%w[login password], *table].map { |row| CSV.generate_line(row, col_sep: ",;\t"[choice]) }.join

      assert_equal table, rows(text).map(&:values)
    end
  end

  def test_mistakes_name_their_line
    assert_refused("accounts.csv is empty") { rows("\n") }
    assert_refused("no rows") { rows("login,password\n") }
    assert_refused("accounts.csv:1:", "no column `password`") { rows("login,pass\na,b\n") }
    assert_refused("accounts.csv:1:", "two columns") { rows("login,password,Login\na,b,c\n") }
    assert_refused("accounts.csv:4:", "more values") { rows("#{CLEAN}a,b,c\n") }
    assert_refused("accounts.csv:5:", "no `password`") { rows("#{CLEAN}\neve\n") }
    assert_refused("accounts.csv:4:", "quotes") { rows("#{CLEAN}eve,\"open\n") }
  end
end
