# frozen_string_literal: true

require "test_helper"
require_relative "../helpers/plans"

class TuneChangesTest < Minitest::Test
  include Plans

  Tune = Paceline::Tune
  STAT = {heap_available_slots: 412_345, heap_allocated_pages: 1000, malloc_increase_bytes_limit: 32 << 20}.freeze
  SINGLE = {"server" => "puma", "workers" => 1, "threads" => 3, "cluster" => false, "preload" => false}.freeze

  def test_a_larger_heap_uses_the_variables_that_its_ruby_reads
    pools = {0 => {heap_eden_slots: 300_000}, 1 => {heap_eden_slots: 500}}

    assert_equal({"RUBY_GC_HEAP_INIT_SLOTS" => "830000"}, slots(heap("3.1.2", :newobj)))
    assert_equal({"RUBY_GC_HEAP_0_INIT_SLOTS" => "600000", "RUBY_GC_HEAP_1_INIT_SLOTS" => "10000"}, slots(heap("3.4.8", :newobj, pools: pools)))
  end

  def test_collections_for_malloc_raise_its_limits_and_add_no_slots
    variables = heap("3.4.8", :malloc, major: :shady).enlarged(2)

    assert_empty variables.keys.grep(/SLOTS/)
    assert_equal [64, 128, 128], variables.values_at(*%w[MALLOC_LIMIT MALLOC_LIMIT_MAX OLDMALLOC_LIMIT].map { "RUBY_GC_#{_1}" }).map { _1.to_i >> 20 }
    assert_equal 1, variables.keys.grep(/WB_UNPROTECTED/).size
    assert_empty heap("3.1.2", :malloc, major: :shady).enlarged(2).keys.grep(/WB_UNPROTECTED/)
  end

  def test_workers_follow_the_cores_the_users_and_the_limit
    assert_equal %w[workers=4 workers=6 workers=3], server("workers")
    assert_equal %w[workers=2], server("workers", users: "2")
    assert_equal %w[workers=2], server("workers", memory: "160MB")
    assert_empty server("workers", users: "1")
    assert_equal %w[workers=2 workers=0 workers=3], server("workers", goal: "memory", facts: {"cluster" => true, "workers" => 4})
  end

  def test_an_app_that_waits_tries_more_threads_first
    assert_equal %w[threads=6 threads=1], [server("threads", cpu: 0.1).first, server("threads").first]
  end

  def test_warming_up_needs_a_preloaded_fork
    warmup = Tune::Candidate.new([Tune::Change.new("warmup=on", 1)])
    space = Tune::SearchSpace.new([], forks: false, preloads: false)

    refute space.allows?(warmup)
    assert space.allows?(warmup.with(Tune::Change.new("workers=2", 1, {"workers" => "2", "preload" => "on"})))
  end

  def test_a_heap_that_has_not_filled_is_charged_for_its_room
    seen = ->(count) { Paceline::Experiment::Observation.new(facts: {"workers" => 2}, counters: {"minor_gc_count" => count}, memory_mb: 100.0) }
    env = {"RUBY_GC_MALLOC_LIMIT" => (64 << 20).to_s, "RUBY_GC_HEAP_1_INIT_SLOTS" => (1 << 20).to_s}
    peak = Tune::PeakMemory.new(Paceline::Sandbox::Launch.new(tmp, env), seen.call(30))

    assert_equal [388.0, 244.0, 100.0], [30, 33, 40].map { |count| peak.megabytes(seen.call(count), []) }
  end

  def test_bad_flags_are_refused_before_anything_starts
    {
      {"goal" => "speed"} => /--goal: `speed` is no goal/, {"memory" => "lots"} => /--memory: `lots`.*512MB/, {"slo" => ["p99=300"]} => /unit/,
      {"goal" => "throughput", "rate" => "5"} => /fixed rate/, {"goal" => "throughput", "command" => "true"} => /for apps/
    }.each { |flags, message| assert_refused(message) { Paceline::CLI::TuneCommand.new(tmp, flags).run } }
  end

  private

  def heap(ruby, reason, major: nil, pools: nil)
    Tune::Heap.new({"ruby" => ruby, "stat" => STAT, "stat_heap" => pools}, [{collections: [{reason: reason, major_reason: major}]}])
  end

  def slots(heap) = heap.enlarged(2).select { |name, _| name.end_with?("SLOTS") }

  def server(dimension, users: "8", cpu: 1.0, facts: {}, **flags)
    present = Paceline::Run::Measurement.new({"memory_mb" => 100.0, "wall_s" => 1.0, "working_cpu_s" => cpu}, Paceline::Run::Tally.new)
    goal = Tune::Goal.read(flags.fetch(:goal, "throughput"), **flags.slice(:memory, :slo))
    changes = Tune::ServerChanges.new(Tune::Facts.new(SINGLE.merge(facts)), present, goal, plan(users: users).settings, cores: 4).to_a
    changes.select { |change| change.dimension == dimension }.map(&:name)
  end
end
