# frozen_string_literal: true

require "test_helper"
require "support/stored_runs"

class DiffResultTest < Minitest::Test
  QUERY = {"sql" => 'SELECT "tags".* FROM "tags" WHERE "name" < ?', "file" => "app/views/_row.erb", "line" => 14, "before" => 0, "after" => 24}.freeze
  CHANGES = {"amounts" => {"queries" => {"before" => 8, "after" => 32}, "allocations" => {"before" => 1000, "after" => 1310}}, "queries" => [QUERY]}.freeze
  QUERIES = Paceline::Metric.named("queries")

  def test_a_diff_shows_only_what_changed_in_every_format
    result = stored(rounds: 0, command: "diff")
    text = Paceline::Report::Formats::Text.render(result)

    assert_includes text, "head against base: 1 of 2 endpoints changed."
    assert_includes text, "GET /a   queries 8 → 32   allocations +31%\n    new: 24 × SELECT ... FROM tags WHERE name < ?   app/views/_row.erb:14\n"
    refute_includes text, "GET /b"
    assert_includes Paceline::Report::Formats::Html.render(result), "name &lt; ?"
    Paceline::Report::Formats::NAMES.each { |name| Paceline::Report::Formats.write(name, result, StringIO.new) }
  end

  def test_lines_fit_the_screen_and_do_not_repeat_a_route
    query = QUERY.merge("sql" => "SELECT 1 FROM #{"long " * 40}", "file" => "app/views/topics/_row.html.erb")
    counts = {"variants" => [variant([endpoint(0, 1.0, 8, CHANGES.merge("queries" => [query]))])]}
    runs = StoredRuns.new("#{tmp}/run", endpoints: ["/a/:id: GET /a/{{id}}"])
    result = runs.write({"base" => 10, "head" => 10}, head: {"counts" => counts}, rounds: 0, command: "diff")

    assert_match(%r{^  GET /a/\{\{id\}\}   queries.*\n(?=.{100}$) +new: .*\.\.\.   app/views/topics/_row}, Paceline::Report::Formats::Text.render(result))
  end

  def test_endpoints_with_one_cause_stand_under_the_heaviest
    head = {"counts" => {"variants" => [variant([endpoint(0, 1.0, 8, CHANGES), endpoint(1, 3.0, 8, CHANGES)])]}}
    result = stored(head: head)

    assert_equal ["GET /b", "  new:", "  also"], Paceline::Diff::Text.new(result.run).lines.drop(1).map { _1[0, 6] }
    assert_includes Paceline::Report::Formats::Text.render(result), "Counted in GET /b"
    assert_includes Paceline::Report::Formats::Html.render(result), "app/views/_row.erb:14"
  end

  def test_a_watch_says_what_each_save_changed
    moved = CHANGES.merge("queries" => [QUERY.merge("line" => 20)])
    noisy = moved.merge("amounts" => CHANGES["amounts"].merge("allocations" => {"before" => 1000, "after" => 1315}))
    last_save = Paceline::Diff::LastSave.new
    sentences = [[CHANGES, {}], [noisy, {}], [CHANGES, CHANGES], [{}, CHANGES]].map.with_index do |changes, number|
      counts = {"variants" => [variant(changes.map.with_index { |own, index| endpoint(index, 1.0, 8, own) })]}
      last_save.sentence(StoredRuns.new("#{tmp}/#{number}").write({"base" => 1, "head" => 1}, head: {"counts" => counts}, rounds: 0).run)
    end

    assert_equal [nil, "This save changed no count and no response.", "This save changed: GET /b.", "This save changed: GET /a (like the base again)."], sentences
  end

  def test_queries_are_a_metric_by_the_scenario_s_weights
    json = stored.to_h
    queries = json["comparisons"].find { _1["metric"] == "queries" }

    assert_equal [5.0, 11.0], json["variants"].map { _1.dig("metrics", "queries") }
    assert_equal [1.2, "worse"], queries.values_at("change", "outcome")
    assert_equal [QUERY], json.dig("counts", 0, "endpoints", 0, "queries")
  end

  def test_an_app_without_queries_has_no_such_metric
    counts = {"variants" => [variant([endpoint(0, 1.0, 0)])]}

    refute_includes stored(head: {"counts" => counts}).to_h.dig("variants", 0, "metrics"), "queries"
  end

  def test_an_explanation_names_the_query_without_any_profile
    about = {"mode" => "wall", "scope" => "requests", "profiler" => "auto", "interval" => 1.0, "variants" => ["head"]}
    result = stored(head: {"explanation" => about})

    assert_includes result.sentences.last, "at app/views/_row.erb:14: it runs 24 times in a request, and 0 in base"
    assert_equal [[14, 6.0, nil]], result.to_h.dig("explanation", "queries").map { _1.values_at("line", "change_count", "change_ms") }
  end

  def test_a_gate_gets_each_pass_by_endpoint_and_by_weight
    counts = Paceline::Ci::Counts.new(stored.run.dir, QUERIES)

    assert_equal [[8.0, 32.0]], counts.pairs("head", 0)
    assert_equal [[5.0, 11.0]], counts.pairs("head", nil)
  end

  def test_a_gate_of_an_earlier_release_keeps_its_counts
    dir = stored(head: {"counts" => nil}).run.dir
    StoredRuns.new("#{dir}/counts/queries").write({"base" => 1, "head" => 1}, rounds: 1)
    round = "#{dir}/counts/queries/rounds/diagnostic-0001"
    File.rename("#{dir}/counts/queries/rounds/0001", round)
    json = JSON.parse(File.read("#{round}/round.json"))
    json["variants"].zip([2.0, 3.0]) { |variant, count| variant["passes"] = [{"0" => count, "all" => count}, {"all" => 1.0}] }
    File.write("#{round}/round.json", JSON.generate(json))

    assert_equal [[2.0, 3.0]], Paceline::Ci::Counts.new(dir, QUERIES).pairs("head", 0)
  end

  private

  def stored(head: {}, **options)
    counts = {"variants" => [variant([endpoint(0, 1.0, 8, CHANGES), endpoint(1, 3.0, 4)])]}
    StoredRuns.new("#{tmp}/run").write({"base" => 10, "head" => 10}, head: {"counts" => counts}.merge(head), **options)
  end

  def variant(endpoints)
    {"name" => "head", "requests" => 6, "endpoints" => endpoints, "passes" => [{"queries" => {"0" => [8, 32], "1" => [4, 4]}}]}
  end

  def endpoint(index, weight, queries, changes = {})
    {"endpoint" => index, "weight" => weight, "baseline" => {"queries" => queries}, "runs_changed_code" => false, "changes" => changes}
  end
end
