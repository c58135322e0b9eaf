# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class CombinationTest < Minitest::Test
  include Experiments

  PAIR = {"a" => 10, "b" => 12}.freeze

  def test_runs_of_one_plan_merge_whatever_their_seeds
    result = combine(stored(PAIR, rounds: "2"), stored(PAIR, rounds: "3", seed: "2"))

    assert_equal [5, true], [result.rounds, result.run.paired?]
    assert_equal [1, 2, 3, 4, 5], result.run.rounds.map(&:number)
    assert_in_delta 0.2, comparison(result)["change"], 1e-4
  end

  def test_no_round_counts_twice
    short, long = stored(PAIR, rounds: "2"), stored(PAIR, rounds: "3")
    merged = combine(short, long)

    assert_equal 2, combine(short, short).rounds
    assert_equal 3, merged.rounds
    assert_match(/\A2 rounds had the seed/, merged.warnings.to_h.fetch("repeated_rounds"))
    assert_equal 3, combine(merged.run.dir, long, short).rounds
  end

  def test_a_failure_in_one_is_a_failure_of_all
    failed = stored(PAIR, rounds: "1", seed: "2", head: {"ending" => {"status" => "failed", "failed" => {"b" => 3}}})
    result = combine(stored(PAIR, rounds: "1"), failed)

    assert_equal 3, result.errors(1)
    assert_includes result.warnings.to_h.fetch("stopped_early"), "failed"
  end

  def test_a_stopped_run_does_not_mark_one_that_finished_its_rounds
    stopped = stored(PAIR, rounds: "1", head: {"ending" => nil})

    refute_includes combine(stopped, stored(PAIR, rounds: "2")).warnings.to_h, "stopped_early"
    assert_includes combine(stopped, stored(PAIR, rounds: "2", seed: "2")).warnings.to_h, "stopped_early"
  end

  def test_shards_of_different_counts_can_lack_rounds
    shards = %w[1/3 2/2].map do |shard|
      typed = {"name" => "compare", "flags" => {"shard" => shard}}
      stored(PAIR, rounds: "1", seed: shard.sum.to_s + shard[0], head: {"invocation" => typed}).tap do
        @writer.amend_settings("rounds" => 9)
      end
    end

    assert_includes combine(*shards).warnings.to_h.fetch("shards_missing"), "has 2 of its 9 rounds"
  end

  def test_shards_of_one_variant_merge_across_hosts
    shards = %w[one two].map do |host|
      head = {"hostname" => host, "shards" => []}
      stored({"app" => 10}, rounds: "2", seed: host.sum.to_s, head: head)
    end
    result = combine(*shards)

    assert_equal [4, %w[app]], [result.rounds, result.names]
  end

  def test_other_code_or_another_host_is_compared_as_unpaired
    before = stored({"app" => wobbling(10)}, rounds: "6")
    [{"sources" => {"variants" => [{"files" => "new"}]}}, {"hostname" => "other"}].zip(["the working tree", "the host"]) do |head, reason|
      result = combine(before, stored({"app" => wobbling(20)}, rounds: "5", head: head))

      refute_predicate result.run, :paired?
      assert_equal ["worse", 1.0], [comparison(result)["outcome"], comparison(result)["change"].round(2)]
      assert_includes result.warnings.to_h.fetch("unpaired"), reason
    end
  end

  def test_unpaired_endpoints_are_matched_by_name
    result = combine(stored({"app" => 10}, rounds: "1", path: %w[/a /b]), stored({"app" => 20}, rounds: "1", path: %w[/b /a]))

    assert_equal [["GET /a"], ["GET /b"]], result.to_h["variants"].map { |variant| variant["endpoints"].map { _1["name"] } }
  end

  def test_runs_that_could_merge_are_compared_on_request
    runs = [stored({"app" => 10}, rounds: "2"), stored({"app" => 20}, rounds: "2", seed: "2")]

    assert_equal [1, 2], [combine(*runs), combine(*runs, unpaired: true)].map { _1.names.size }
  end

  def test_what_cannot_be_compared_is_refused_by_name
    run = stored(PAIR, rounds: "1")
    search = stored(PAIR, rounds: "1", head: {"command" => "capacity"})

    assert_refused(search, "capacity") { combine(run, search) }
  end

  def test_hosts_of_different_speed_agree
    result = combine(on("slow", 30, 33), on("quick", 10, 11))

    assert_equal [%w[slow +10.0%], %w[quick +10.0%]], Paceline::CellText.grid(result.tables.last).drop(1).map { _1.values_at(0, -1) }
    refute_includes result.warnings.to_h, "hosts_disagree"
  end

  def test_hosts_that_disagree_about_the_change_are_named
    result = combine(on("one", 10, 11), on("two", 20, 22), on("odd", 10, 7))

    assert_match(/Hosts disagree about b: .* -30.0% on odd, and by \+10.0% elsewhere/, result.warnings.to_h.fetch("hosts_disagree"))
  end

  private

  def stored(variants, head: {}, **flags) = experiment(variants, **flags).run.dir.tap { @writer.amend(head) }

  def on(host, before, after) = stored({"a" => before, "b" => wobbling(after)}, rounds: "6", seed: host.sum.to_s, head: {"hostname" => host})

  def combine(*dirs, **options)
    runs = dirs.map { |dir| Paceline::Run::Folder.new(dir) }
    Paceline::Report::Result.of(Paceline::Combination.new(runs).write(Dir.mktmpdir("merged", tmp), **options))
  end
end
