# frozen_string_literal: true

require "test_helper"
require "support/stored_profiles"
require_relative "../helpers/properties"

class ExplanationTest < Minitest::Test
  include Properties

  Profile = Paceline::Profile

  # Sixty methods that share five seconds, as those of a real app do.
  METHODS = (1..60).to_h { |rank| ["show;method_#{rank}", 1070.0 / rank] }.freeze

  def setup = (@random = Random.new(1))

  def test_an_app_against_itself_lists_nothing_at_any_look
    listed = Array.new(12) do
      pairs = Array.new(Profile::ExplainPolicy::MOST) { round.map { Profile::Breakdown.new(_1) } }
      [6, 9, 12].flat_map { Profile::Difference.new("new", pairs.first(_1), alpha: 0.05, interval: 1.0).changed_methods }
    end

    assert_empty listed.flatten
  end

  def test_five_percent_in_one_method_is_all_that_is_listed
    result = explained(Array.new(8) { round({"show;method_9;Integer#times" => 250}) })
    method, *others = result.to_h.dig("explanation", "methods")

    assert_equal ["method_9", "app/method_9.rb", 10, "new"], method.values_at("name", "file", "line", "variant")
    assert_in_delta 2.5, method["change_ms"], 0.4
    assert_empty others
    assert_match(/most changed .*method_9 at app.method_9.rb:10/, result.sentences.last)
  end

  def test_a_library_is_listed_after_its_caller_and_the_parts_add_up
    slower = {"show;sqlite3:SQLite3::Statement#to_a" => 900, "(garbage collection)" => 300}
    found = explained(Array.new(8) { round(slower, rest: 400.0) }).to_h["explanation"]

    assert_equal %w[show SQLite3::Statement#to_a], found["methods"].map { _1["name"] }
    assert_equal %w[sql gc queueing], found["parts"].select { _1["beyond_noise"] }.map { _1["name"] }
    assert_in_delta found["variants"].first["change_ms"], found["parts"].sum { _1["change_ms"] }, 0.001
  end

  def test_a_query_is_listed_for_its_count_however_quick_it_is
    query = ->(sql, count) { {"sql" => sql, "count" => count, "ms" => count * 0.001, "file" => "app/a.rb", "line" => 3} }
    rounds = Array.new(6) { [1, 21].map { StoredProfiles.capture(METHODS, queries: [query.call("A", 10), query.call("B", 10 * _1)]) } }

    assert_equal [["B", "app/a.rb", 3, 20.0]], explained(rounds).to_h.dig("explanation", "queries").map { _1.values_at("sql", "file", "line", "change_count") }
  end

  def test_one_sample_that_falls_alike_in_every_round_is_chance
    rounds = Array.new(8) { [{"show" => 50}, {"show" => 49, "rare" => 1}].map { StoredProfiles.capture(_1) } }

    assert_empty explained(rounds).to_h.dig("explanation", "methods")
  end

  def test_too_few_rounds_list_nothing_and_say_so
    result = explained(Array.new(2) { round({"show;slow" => 5000}) })

    assert_empty result.to_h.dig("explanation", "methods")
    assert_match(/2 rounds, too few/, result.warnings.to_h["not_explained"])
  end

  def test_the_rounds_go_on_until_the_change_is_accounted_for
    spread = (1..400).to_h { ["show;thin_#{_1}", 2] }

    assert_equal [3, 0, 6], [[3, {}], [6, {"show;slow" => 2000}], [6, spread]].map { |count, more| rounds_left(Array.new(count) { round(more) }) }
  end

  private

  # The machine's speed differs from round to round, each boot a little, and each method's samples by chance.
  def round(more = {}, rest: 0.0)
    pace = @random.rand(0.8..1.25)
    [[METHODS, 0.0], [METHODS.merge(more), rest]].map do |stacks, waited|
      boot = pace * (1 + 0.01 * gaussian(@random))
      sampled = stacks.transform_values { |ms| [ms * boot + Math.sqrt(ms) * gaussian(@random), 0].max }
      StoredProfiles.capture(sampled, requests: {0 => 100}, rest: waited * pace)
    end
  end

  def explained(rounds) = StoredProfiles.explained(Dir.mktmpdir("run", tmp), rounds)

  def rounds_left(rounds)
    dir = explained(rounds).run.dir
    policy = Profile::ExplainPolicy.new(Profile::ExplainAnalysis.new(dir), Paceline::Experiment::Budget.new(1e6))
    policy.rounds_left(Paceline::Report::Result.new(Paceline::Run::Folder.new(dir, kind: :diagnostic)))
  end
end
