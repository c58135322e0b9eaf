# frozen_string_literal: true

require "support/audits"

class AuditTest < EndToEnd
  include Audits

  def test_it_finds_each_pitfall_at_its_line_and_nothing_that_only_looks_like_one
    run = assert_unchanged(LIBRARY) { audit(LIBRARY, "--out", "run") }
    findings = run.json.fetch("findings")

    assert_finds_the_librarys_pitfalls(run)
    assert_equal "authors: GET /authors", findings.find { |finding| finding["code"] == "n_plus_one" && finding["line"] == 4 }["endpoint"]
    assert_operator findings.find { |finding| finding["code"] == "unbatched_load" }["cost_mb"], :>, 0.5
    assert_includes File.read("#{tmp}/run/report.html"), "Add preload(:author)"
    refute_stored "#{tmp}/run", "private-7"
  end

  def test_the_database_copy_takes_only_plain_reads_and_cannot_write
    output = execute!(RbConfig.ruby, "-I#{ROOT}/lib/paceline/probe/paceline_probe", "-e", <<~RUBY)
      %w[active_record query audit/statement audit/database_copy].each { |name| require name }
      PacelineProbe::SETTINGS = {}
      ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: "trial.db")
      connection = ActiveRecord::Base.connection
      connection.create_table(:books)
      queries = []
      PacelineProbe::Query.watch { |query| queries << query }
      ["SELECT 1", "INSERT INTO books DEFAULT VALUES", "WITH a AS (SELECT 1) DELETE FROM books WHERE id = 9"].each { connection.execute(_1) }
      p queries.map { |query| PacelineProbe::Audit::DatabaseCopy.on(query) { :tried } }
      begin
        PacelineProbe::Audit::DatabaseCopy.on(queries.first) { |copy| copy.run("DELETE FROM books") }
      rescue ActiveRecord::StatementInvalid
        p connection.delete("DELETE FROM books")
      end
    RUBY

    assert_equal "[:tried, nil, nil]\n1\n", output
  end

  def test_it_says_that_a_rack_app_is_not_for_it
    assert_match(/is no Rails app.*paceline profile/, audit(rack_app("1"), status: 2).err)
  end

  def test_a_mistyped_code_is_refused_before_anything_boots
    config = write("paceline.yml", "audit:\n  ignore:\n    - n_plus_1\n")

    assert_match(/paceline.yml:3: `n_plus_1` is no check. Did you mean `n_plus_one`/, audit(LIBRARY, "--config", config, status: 2).err)
  end
end
