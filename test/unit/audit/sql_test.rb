# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"
%w[fingerprint audit/statement].each { |name| require "paceline/probe/paceline_probe/#{name}" }

class AuditSqlTest < Minitest::Test
  include Properties

  PIECES = ["'", '"', "\\", "?", "$1", "$$", "--", "/*", "*/", "#", "(", ")", " OR ", "\n", "é", "7", "secret", "`"].freeze
  TEXTS = G.array(G.one_of(*PIECES.map { |piece| G.constant(piece) })).map(&:join)

  def fingerprint(...) = PacelineProbe::Fingerprint.of(...)

  def statement(sql, binds = [], engine = :sqlite) = PacelineProbe::Audit::Statement.new(sql, binds, engine)

  def columns(where) = statement(%(SELECT "a".* FROM "a" WHERE #{where})).conditions.map { |_, column| column }

  def test_no_text_shows_in_a_fingerprint
    forall(TEXTS) do |text|
      assert_equal 'SELECT "a1" FROM t WHERE x = ? AND y', fingerprint(%(SELECT "a1" FROM t WHERE x = '#{text.gsub("'", "''")}' AND y))
      %w[' "].each do |quote|
        escaped = text.gsub(/['"\\]/) { |char| "\\#{char}" }

        assert_equal "SELECT `a1` WHERE x = ? AND y", fingerprint("SELECT `a1` WHERE x = #{quote}#{escaped}#{quote} AND y", true)
      end
    end
  end

  def test_other_values_comments_and_broken_text_go_too
    assert_equal '"a"."b" = "c"."d" AND e = ? AND f IN (?)', fingerprint('"a"."b" = "c"."d" AND e = "secret" AND f IN ("x", "y")')
    assert_equal "SELECT t0_r1, ?, ?, ?, ?, ?", fingerprint("SELECT t0_r1, -1.5e3, $2, $q$ it's $q$, E'a\\'b', TRUE /* user:7 */")
    assert_equal "SELECT ?", fingerprint("SELECT 'never closed \xff".b)
  end

  def test_lists_of_any_length_read_alike
    forall(G.array(G.integer, min: 1)) do |numbers|
      assert_equal "id IN (?)", fingerprint("id IN (#{numbers.join(", ")})")
      assert_equal "VALUES (?)", fingerprint("VALUES #{numbers.map { |number| "(#{number}, NULL)" }.join(", ")}")
    end
  end

  def test_a_statement_gets_its_values_back_in_their_places
    forall(TEXTS) do |text|
      literal = "'#{text.gsub("'", "''")}'"
      {sqlite: "? AND c = ?", postgresql: "$1 AND c = $2"}.each do |engine, marks|
        marked = statement("SELECT * FROM t WHERE a = #{literal} AND b = #{marks}", [nil, 4], engine)

        assert_equal "SELECT * FROM t WHERE a = #{literal} AND b = nil AND c = 4", marked.fill(marked.text, &:inspect)
        assert_equal [%w[t a], %w[t b], %w[t c]], marked.conditions.map { |found| found.first(2) }
      end
    end
  end

  def test_only_tests_that_every_row_must_pass_are_conditions
    assert_equal %w[b c d e], columns(%("a"."b" IN (1, 2) AND (c >= 3) AND d BETWEEN 1 AND 2 AND e IS NULL LIMIT 1))
    assert_equal %w[d], columns("((b = 1 AND e = 2) OR c = 2) AND d = 3")
    ["b = 1 OR c = 2", "NOT (b = 1 AND c = 2)", "b NOT IN (1)", "b <> 1", "lower(b) = 'x'", "b LIKE 'x%'", "b = 1 + c", "b = c"]
      .each { |where| assert_empty columns(where), where }
  end

  def test_the_first_rows_of_a_whole_table
    assert_equal %w[a b], statement(%(SELECT "a".* FROM "a" ORDER BY "a"."b" DESC, id LIMIT 3)).top
    assert_nil statement(%(SELECT "a".* FROM "a" ORDER BY "a"."b")).top
    assert_nil statement("SELECT * FROM a ORDER BY RANDOM() LIMIT 1").top
  end
end
