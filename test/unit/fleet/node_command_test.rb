# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class NodeCommandTest < Minitest::Test
  include Plans

  Fleet = Paceline::Fleet

  def test_a_node_reads_a_searchs_experiment_back_as_it_was_planned
    planned = plan("warmup: 7\n", vary: ["threads=1,3", "env.A=x y,"], users: "4", margin: "0.5%", round_time: "250ms", path: ["/a"])
    typed = Paceline::Run::Invocation.new("tune", nil, {"path" => ["/a"], "goal" => "memory"}, tmp)
    order = Fleet::NodeCommand.comparison(typed, planned, planned.variants, planned.settings)
    read = Paceline::Plan::Experiment.new(order.argument, order.flags)

    assert_equal ["compare", planned.settings.to_h, planned.scenario.to_h], [order.name, read.settings.to_h, read.scenario.to_h]
    assert_equal planned.variants.map { _1.to_h["knobs"] }, read.variants.map { _1.to_h["knobs"] }
  end

  def test_a_node_calls_a_searchs_variants_by_their_own_names
    planned = plan(vary: ["threads=1,3"])
    typed = Paceline::Run::Invocation.new("tune", nil, {}, tmp)
    order = Fleet::NodeCommand.comparison(typed, planned, planned.variants, planned.settings)
    sent = Fleet::Assignment.of(order, nil).with_variant_names(planned.variants.map(&:name))
    names = Fleet::Assignment.decode(sent.for_round(1, []).encode).variant_names
    read = Paceline::Plan::Experiment.new(order.argument, order.flags.merge("variant_names" => names))

    assert_equal %w[threads=1 threads=3], read.variants.map(&:name)
  end

  def test_paths_are_made_relative_to_the_code_that_travels
    config = write("repo/perf/paceline.yml")
    write("repo/apps/shop/config.ru")
    source = Fleet::Source.new("git", "#{repository}/apps/shop")
    move = ->(dir, file) { source.relocate(Paceline::Run::Invocation.new("compare", "#{tmp}/repo/apps/shop", {"config" => file}, dir)) }

    assert_equal ["apps", "shop", {"config" => "../perf/paceline.yml"}], move.call("#{tmp}/repo/apps", config).to_h.values_at("dir", "argument", "flags")
    assert_equal [".", "apps/shop"], move.call(tmp, config).to_h.values_at("dir", "argument")
    assert_refused("is outside") { move.call(tmp, write("elsewhere.yml")) }
  end

  def test_git_carries_only_what_is_committed_and_no_credentials
    write("repo/config.ru")
    source = Fleet::Source.new("git", repository)
    working_tree, refs = [plan, plan(vary: ["ref=v1~0,HEAD"])].map(&:variants)

    assert_refused("no git remote") { source.commits(refs) }
    git("remote", "add", "origin", "https://me:hunter22@git.invalid/shop.git")
    write("repo/new.rb")

    assert_equal ["https://git.invalid/shop.git", ["v1"]], source.commits(refs).then { [_1.url, _1.refs.keys] }
    assert_refused("new.rb is not") { source.commits(working_tree) }
  end

  def test_bad_ways_to_a_cluster_are_refused
    assert_refused("--source", "installed") { Fleet::Source.new("ftp", tmp) }
    assert_refused("no git repository", "--source") { Fleet::Source.new("git", tmp) }
    assert_refused("--nodes goes with --on") { Paceline::CLI::FleetFlags.read({"nodes" => "2"}) }
    assert_refused("NOMAD_ADDR") { Fleet::Nomad.new("NOMAD_ADDR" => "127.0.0.1:1") }
  end

  private

  def git(*words) = system("git", "-C", "#{tmp}/repo", "-c", "user.name=Test", "-c", "user.email=test@example.com", *words, exception: true, err: File::NULL)

  def repository
    [%w[init --quiet], %w[add --all], %w[commit --quiet --message first], %w[tag v1]].each { git(*_1) }
    "#{tmp}/repo"
  end
end
