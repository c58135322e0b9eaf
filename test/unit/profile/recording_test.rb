# frozen_string_literal: true

require "test_helper"
require "support/stored_profiles"
require "paceline/probe/paceline_probe/samplers/quota"
require_relative "../helpers/plans"
require_relative "../helpers/properties"

class RecordingTest < Minitest::Test
  include Plans
  include Properties

  Profile = Paceline::Profile

  ROOT = "/tmp/paceline-1/v01/tree/srv/shop"
  PLACES = {"root" => ROOT, "probe" => "/probe", "gems" => {"/src/money" => "money", ROOT => "shop"}, "ruby" => ["/usr/lib/ruby"]}.freeze
  FRAMES = [["Puma#handle", "/gems/puma-6.0/lib/puma.rb", 1], ["Marks.paceline_request_0", "/probe/paceline_probe/requests.rb", 1],
    ["Shop#show", "#{ROOT}/app/shop.rb", 3], ["Kernel#sleep", "<cfunc>", nil], ["watch", "/probe/paceline_probe/query.rb", 1]].freeze
  NODES = [-1, 0, 1, 0, 1, 1, 1, 2, 4, 2, 3, 0, 2, 4, 1].freeze
  SAMPLES = [[0, "t", "idle", 900.0, 9], [0, "t", "running", 2.0, 2], [2, "t", "running", 10.0, 10], [3, "t", "idle", 20.0, 20],
    [4, "t", "running", 5.0, 5], [2, "t", "gc", 5.0, 0]].freeze

  def test_requests_get_their_true_time_without_the_server_the_probe_or_rest
    model, overhead = import

    assert_equal({[7, "Kernel#sleep"] => 40.0, [7, "Shop#show"] => 20.0, [7, "(garbage collection)"] => 10.0, [nil, "Puma#handle"] => 2.0}, leaves(model))
    assert_equal 10.0, overhead
    assert_equal 40.0, Profile::Summary.new(model).parts["io"]
  end

  def test_cpu_time_has_no_rest_and_is_not_stretched
    assert_equal 17.0, import("mode" => "cpu").first.total
  end

  def test_requests_without_a_sample_keep_their_time
    assert_equal({[7, "(between samples)"] => 80.0}, leaves(import({}, []).first))
  end

  def test_following_a_few_requests_closely_keeps_the_mean_interval
    [0.5, 6.0, 80.0].each do |milliseconds|
      quota = PacelineProbe::Quota.new(4.0)
      intervals = Array.new(2000) { (quota.interval if quota.left?).tap { quota.spend(milliseconds, _1) } }.compact

      assert_in_epsilon 2000 / 4.0, intervals.sum { 1 / _1 }, 0.03
      assert_operator intervals.max, :<=, 1.5
    end
  end

  def test_frames_are_the_same_in_every_copy_boot_and_version
    {
      ["block (2 levels) in Shop#show", "#{ROOT}/app/shop.rb"] => ["Shop#show", "app/shop.rb", "(the app)"],
      ["#<Class:0x00007f>#_app_views_a_show_html_erb___12_340", "#{ROOT}/app/views/a/show.html.erb"] =>
        ["(template) a/show.html.erb", "app/views/a/show.html.erb", "(the app)"],
      ["#<Class:0x00007f>#go", "#{ROOT}/vendor/bundle/ruby/3.4.0/gems/net-http-0.4.1/lib/a.rb"] => ["#<Class>#go", "net-http/lib/a.rb", "net-http"],
      ["A#b", "/x/bundler/gems/rails-0123456789ab/lib/a.rb"] => ["A#b", "rails/lib/a.rb", "rails"],
      ["A#b", "/src/money/lib/a.rb"] => ["A#b", "money/lib/a.rb", "money"],
      ["A#b", "/usr/lib/ruby/3.1.0/set.rb"] => ["A#b", "ruby/set.rb", "(Ruby's library)"],
      ["A#b", "/tmp/paceline-1/v01/tree/srv/shared/a.rb"] => ["A#b", "../shared/a.rb", "(the app)"],
      ["Integer#times", "<internal:numeric>"] => ["Integer#times", nil, nil],
      ["caf\xE9".b, "/etc/a.rb"] => ["caf\uFFFD", "/etc/a.rb", "(the app)"]
    }.each do |(name, path), expected|
      assert_equal expected, Profile::FrameReader.new(PLACES).frame(name, path, 5).to_a.values_at(0, 1, 3)
    end
  end

  def test_what_perf_prints_is_read_back
    symbol = G.one_of(*["rb_vm_exec", "std::map<int, (anonymous)>::at", "a b"].map { |name| G.constant(name) })
    forall(G.array(G.array(symbol, min: 1, max: 5), min: 1, max: 6)) do |stacks|
      text = stacks.map { |stack| "puma srv tp 001    2000000 \n#{stack.reverse.map { "\t   7f3a #{_1} (/lib/libruby.so)\n" }.join}\n" }.join
      raw = Profile::Perf.parse(text)
      nodes = raw["nodes"].each_slice(3).to_a
      names = ->(node) { node.negative? ? [] : names.call(nodes[node][0]) << raw["frames"][nodes[node][1]][0] }

      assert_equal stacks.map { [_1, "puma srv tp 001", 2.0] }, raw["samples"].map { |node, thread, _, ms| [names.call(node), thread, ms] }
    end
  end

  def test_flags_that_contradict_each_other_are_refused
    assert_refused("just one") { Profile::Options.read("requests", exact: true, native: true) }
    assert_refused("only CPU time") { Profile::Options.read("requests", native: true, mode: "wall") }
    assert_refused("--interval", "out of range") { Profile::Options.read("requests", interval: "2s") }
    assert_refused("--interval", "none by time") { Profile::Options.read("requests", interval: "1ms", mode: "allocations") }
  end

  def test_one_profiler_serves_all_rubies
    old, new = %w[3.2.0 3.2.1].map { |version| Paceline::Sandbox::Ruby.new(["/ruby", version, "x", "ruby", "."]) }

    assert_equal %w[vernier stackprof], [[new], [new, old]].map { Profile::Options.read("requests").on(_1).profiler }
    assert_refused("needs Ruby 3.2.1") { Profile::Options.read("requests", profiler: "vernier").on([old]) }
  end

  private

  def import(options = {}, samples = SAMPLES)
    raw = PLACES.merge("frames" => FRAMES, "nodes" => NODES, "samples" => samples, "requests" => {0 => [7, "t", 4, 80.0]})
    model = Profile::Model.new
    [model, Profile::Recording.new(raw, Profile::Options.new(StoredProfiles::OPTIONS.merge(options)), model).import]
  end

  def leaves(model) = model.weights { [_1.endpoint, model.frames[model.funcs[_1.node]].name] }
end
