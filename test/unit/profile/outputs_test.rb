# frozen_string_literal: true

require "test_helper"
require "support/stored_profiles"
require_relative "../helpers/plans"
require_relative "../helpers/properties"

class ProfileOutputsTest < Minitest::Test
  include Plans
  include Properties

  Profile = Paceline::Profile

  STACKS = {"show;walk;walk;Array#each" => 40, "show;sqlite3:SQLite3::Statement#to_a" => 30, "list;walk@1" => 20, "(garbage collection)" => 10}.freeze

  def test_time_goes_to_methods_lines_gems_and_endpoints
    profile = stored.to_h["profile"]

    assert_equal [2.0, 6.0], profile["methods"].find { _1["name"] == "walk" }.values_at("own", "total")
    assert_equal [["app/walk.rb", 12, 6.0], ["app/show.rb", 12, 3.0]], profile["lines"].map { _1.values_at("file", "line", "own") }
    assert_equal({"(the app)" => 6.0, "sqlite3" => 3.0, "(garbage collection)" => 1.0}, profile["gems"].to_h(&:values))
    assert_equal({"ruby" => 6.0, "sql" => 3.0, "gc" => 1.0}, profile["parts"].to_h(&:values))
    assert_equal [["GET /a", 8, 10.0], ["GET /b", 2, 10.0]], profile["endpoints"].map(&:values)
  end

  def test_one_endpoint_is_counted_in_its_own_requests
    result = stored("endpoints" => [1])

    assert_equal ["The app's costliest line is app/walk.rb:12, with 100% of the wall time.",
      "A request takes 10.0 ms of wall time under Vernier. The costliest single method is walk, with 100%."], result.sentences
    assert_equal ["few_samples"], result.warnings.map(&:first)
  end

  def test_a_method_with_a_sample_or_two_is_not_called_the_costliest
    result = StoredProfiles.profile("#{tmp}/run", StoredProfiles.capture({"show" => 2, "list" => 1, "walk" => 1, "find" => 1}))

    assert_match(/under Vernier. No method stands out in so few samples.\z/, result.sentences.first)
  end

  def test_a_damaged_profile_is_named
    result = stored
    File.write(Dir["#{result.run.dir}/profiles/*"].first, "broken")

    assert_refused("1-0.json.gz is missing or damaged") { result.sentences }
  end

  def test_the_files_for_speedscope_and_firefox_hold_the_same_stacks
    name = G.one_of(*%w[a b Array#each].map { G.constant(_1) })
    forall(G.hash_of(G.array(name, min: 1, max: 4).map { _1.join(";") }, G.choose(1..50), min: 1, max: 6)) do |stacks|
      result = StoredProfiles.profile(Dir.mktmpdir("run", tmp), StoredProfiles.capture(stacks))

      assert_equal stacks, speedscope(JSON.parse(Profile::Speedscope.new(result).to_s))
      assert_equal stacks, firefox(JSON.parse(Zlib.gunzip(Profile::Firefox.new(result).to_s))["threads"].first)
    end
  end

  def test_folding_a_tree_loses_no_time
    model = StoredProfiles.forest(500).model
    data = Profile::FlameGraph.new(model, limit: 50).to_h(Profile::Options.new(StoredProfiles::OPTIONS))

    assert_includes 50..55, data["parents"].size
    assert_in_delta model.total, data["samples"].each_slice(4).sum { _1[2] }, 0.01
  end

  private

  def stored(options = {}) = StoredProfiles.profile("#{tmp}/run", StoredProfiles.capture(STACKS, requests: {0 => 8, 1 => 2}), options)

  def speedscope(file)
    stack = []
    file["profiles"].first["events"].each_cons(2).with_object(Hash.new(0)) do |(event, following), found|
      name = file["shared"]["frames"][event["frame"]]["name"]
      (event["type"] == "O") ? stack << name : assert_equal(name, stack.pop)
      found[stack.join(";")] += (following["at"] - event["at"]) / 1000 if following["at"] > event["at"]
    end
  end

  def firefox(thread)
    stacks, frames, funcs, samples = thread.values_at("stackTable", "frameTable", "funcTable", "samples")
    name = ->(stack) { thread["stringArray"][funcs["name"][frames["func"][stacks["frame"][stack]]]] }
    path = ->(stack) { stack ? path.call(stacks["prefix"][stack]) << name.call(stack) : [] }
    samples["stack"].map { path.call(_1).join(";") }.zip(samples["weight"]).to_h
  end
end
