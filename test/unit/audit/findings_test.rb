# frozen_string_literal: true

require "test_helper"

class AuditFindingsTest < Minitest::Test
  FINDING = {"code" => "n_plus_one", "file" => "app/views/admin/a.erb", "line" => 3, "endpoint" => "list: GET /a", "message" => "Post#user"}.freeze

  def hit(ms, code: "n_plus_one", lines: [["a.rb", 1], ["b.rb", 2]], **more)
    found = {"code" => code, "subject" => "s", "lines" => lines, "message" => "took #{ms}", "ms" => ms}
    Paceline::Audit::Hit.new(found.merge(more.transform_keys(&:to_s)))
  end

  def tally(*requests) = Paceline::Audit::Tally.new("a visitor").tap { |all| requests.each { |endpoint, *hits| all.add(endpoint, hits, warm: true) } }

  def silences(text) = Paceline::Audit::Silences.read(Paceline::Plan::Node.load(write("audit.yml", text)))

  def result(findings, ignore: [])
    writer = Paceline::Run::Writer.new("#{tmp}/run", Paceline::Secrets.new)
    writer.begin("audit", "settings" => {"seed" => 1, "metric" => "mean_ms", "confidence" => 0.95, "margin" => 0.02},
      "variants" => [{"name" => "app"}], "scenario" => {"endpoints" => ["GET /a", "GET /b"]}, "audit" => {"ignore" => ignore})
    writer.amend("ending" => {"status" => "done"})
    round = writer.round(1, :diagnostic)
    round.requests(0) << Paceline::Load::Sample.new(0, :timed, Paceline::Clock.now, 0.01)
    round.finish("index" => 1, "variants" => [{"name" => "app", "notes" => [], "findings" => findings}])
    Paceline::Report::Result.of(Paceline::Run::Folder.new(writer.dir))
  end

  def test_a_cost_is_that_of_the_average_request_without_stalls
    finding, = tally([0, hit(2.0)], [0, hit(1.0), hit(2.0)], [0, hit(900.0)], [0], [1]).findings

    assert_equal [2.25, nil, "a.rb", 1, ["b.rb:2"]], finding.values_at("cost_ms", "cost_mb", "file", "line", "callers")
  end

  def test_a_cold_request_finds_nothing_but_can_clear_a_hit
    other = hit(1.0, lines: [["a.rb", 1], ["c.rb", 5]])
    all = tally([0, hit(1.0)], [1, other])
    all.add(0, [hit(nil, clears: true), hit(5.0, code: "settings")], warm: false)

    assert_equal [["c.rb:5"]], all.findings.map { |finding| finding["callers"] }
  end

  def test_a_place_is_listed_once_at_its_costliest_endpoint_and_places_are_ranked
    found = result(tally([0, hit(nil, code: "settings", lines: []), hit(1.0), hit(0.0, code: "unbatched_load", mb: 9.0)], [1, hit(4.0)]).findings)

    assert_equal [["unbatched_load", "GET /a"], ["n_plus_one", "GET /b"], ["settings", "GET /a"]],
      found.to_h["findings"].map { |finding| finding.values_at("code", "endpoint") }
    assert_match(%r{The costliest is unbatched_load at a.rb:1, about 9.00 MB.*GET /b \(\+1\).*2\. took 4.0 \(Reached from b.rb:2}m,
      Paceline::Report::Formats::Text.render(found, verbose: true))
  end

  def test_what_is_ignored_on_one_endpoint_still_shows_on_another
    found = result(tally([0, hit(1.0)], [1, hit(4.0), hit(2.0, code: "settings")]).findings, ignore: [{"endpoint" => "/b"}])

    assert_equal [1.0], found.to_h["findings"].map { |finding| finding["cost_ms"] }
    assert_includes found.sentences, "paceline.yml ignores 1 finding."
  end

  def test_an_audit_without_findings_says_what_it_checked
    found = result([])
    checks, endpoints = found.tables.map(&:rows)

    assert_match(/\AIt ran \d+ checks on 1 request/, found.sentences.last)
    assert_includes checks, ["N+1 query", "n_plus_one"]
    assert_equal ["GET /a"], endpoints.map(&:first)
  end

  def test_a_remedy_has_its_advice_apart_and_its_source
    stored, = tally([0, hit(2.0, message: "Book.title is slow: SELECT a.b. Add it. Or not.")]).findings
    remedy, = result([stored.merge("source" => [[1, "one"], [2, "two"]])]).remedies

    assert_equal ["Book.title is slow: SELECT a.b.", "Add it. Or not."], [remedy.problem, remedy.advice]
    assert_equal ["2.00 ms a request", {1 => "one", 2 => "two"}], [remedy.gain, remedy.source]
  end

  def test_source_is_read_without_secrets_and_only_from_the_app
    write("app/a.rb", %(API_KEY = "plain one"\nPASSWORD =\n  'plain two'\ncall("hunter22")\nrender "row"\nfar\n))
    write("app/config/database.yml", "user: admin\npool: 2\nword: plain\n")
    write("outside.rb", "plain")
    reader = Paceline::Audit::SourceReader.new("#{tmp}/app", Paceline::Secrets.new({"DB_PASSWORD" => "hunter22"}))
    lines = reader.around("a.rb", 3).to_h

    assert_equal [[1, 2, 3, 4, 5], 'render "row"'], [lines.keys, lines[5]]
    refute_match(/plain|hunter/, lines.values.join)
    assert_equal [[2, "pool: 2"]], reader.around("config/database.yml", 2)
    assert_empty reader.around("../outside.rb", 1) + reader.around("gone.rb", 1)
  end

  def test_values_in_the_source_are_masked_though_nothing_names_them
    write("app/a.rb", %(pay("live_4x", 'me@example.com', "redis://u:p@h").where("year <> ?") # was 0f3a9c0f3a9c0f3a9c0f3a\n))
    lines = Paceline::Audit::SourceReader.new("#{tmp}/app", Paceline::Secrets.new).around("a.rb", 1)

    assert_equal [[1, %(pay("M", "M", "M").where("year <> ?") # was M).gsub("M", Paceline::Secrets::MASK)]], lines
  end

  def test_a_rule_must_match_in_all_that_it_gives
    ["N-Plus-One", "[settings, n_plus_one]", "{ file: ./app/views/ }", "{ file: 'app/**/*.erb', line: 3 }", "{ message: 'post#user' }"]
      .each { |rule| assert silences("\uFEFFIgnore: #{rule}\r\n").cover?(FINDING), rule }
    ["", "settings", "{ file: app/view }", "{ code: n_plus_one, line: 4 }", "{ endpoint: GET /b }"]
      .each { |rule| refute silences("ignore: #{rule}").cover?(FINDING), rule }
  end

  def test_a_place_can_be_pasted_from_the_table
    assert silences("ignore: { file: 'app/views/admin/a.erb:3' }").cover?(FINDING)
    refute silences("ignore: { file: 'app/views/admin/a.erb:4' }").cover?(FINDING)
  end

  def test_a_bad_rule_names_its_line
    {"{}" => "every finding", "{ line: top }" => "top", "{ fil: a }" => "`file`", "{ file: '' }" => "is empty"}.each do |rule, words|
      error = assert_raises(Paceline::InputError) { silences("ignore:\n  - #{rule}") }

      assert_match(/audit.yml:2: .*#{words}/, error.message)
    end
  end
end
