# frozen_string_literal: true

require "test_helper"
require "support/stored_runs"
require "unit/helpers/plans"

class GrowthTest < Minitest::Test
  include Plans

  CURVES = {
    "GET /flat" => ->(size) { 5 + 0.1 * Math.log(size) }, "GET /scan" => ->(size) { 5 + 2.0 * size },
    "GET /sort" => ->(size) { 5 + size * Math.log(1000 * size) }, "GET /pairs" => ->(size) { 5 + 3.0 * size**2 }
  }.freeze
  SCAN = {"endpoint" => 1, "sql" => 'SELECT COUNT(*) FROM "posts"', "file" => "app/a.rb", "line" => 7, "count" => 1}.freeze

  def test_each_endpoint_gets_its_shape_whatever_the_order_of_the_sizes
    shapes = stored([3, 10, 1]).to_h["growth"].to_h { _1.values_at("endpoint", "shape") }

    assert_equal({"GET /pairs" => "worse", "GET /sort" => "linear", "GET /scan" => "linear", "GET /flat" => "flat"}, shapes)
  end

  def test_the_answer_names_the_query_that_grows_in_every_format
    result = stored([1, 3, 10])

    assert_match(%r{GET /scan grows linearly with the data: .* at rows=10x; a query at app/a.rb:7 goes from 2.00 to 20.0 ms: SELECT COUNT\(\*\) FROM posts$},
      result.sentences.join("\n"))
    assert_includes result.sentences, "How other endpoints grow with the data: 1 flat."
    %i[Text Markdown Html].each { assert_includes Paceline::Report::Formats.const_get(_1).render(result), "app/a.rb:7" }
  end

  def test_two_sizes_have_no_shape_and_few_rounds_no_verdict
    two = stored([1, 10])

    assert_equal [nil], two.to_h["growth"].map { _1["shape"] }.uniq
    assert_match(%r{In GET /scan, a query at app/a.rb:7}, two.sections.first.highlights.join)
    assert_equal ["undecided"], stored([1, 3, 10], rounds: 2).to_h["growth"].map { _1["shape"] }.uniq
  end

  def test_noise_rarely_makes_a_line_look_flat_or_worse
    random = Random.new(1)
    shape = Paceline::Growth::Shape.new([1, 2, 3], Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.0))
    found = Array.new(200) { shape.of(Array.new(8) { [6, 7, 8].map { _1 * random.rand(0.9..1.1) } }) }.tally

    assert_operator found.values_at(:flat, :worse).compact.sum, :<=, 5
    assert_operator found.values_at(:linear, :grows).compact.sum, :>, 150
  end

  def test_a_series_holds_all_other_knobs_still
    planned = plan(vary: ["rows.posts=1x,5x", "jit=off,yjit"], set: ["rows=2x"])
    series = Paceline::Growth::Series.among(Paceline::Run::StoredPlan.new(planned.to_h).variants)

    assert_equal [[0, 2], [1, 3]], series.map { |one| one.sizes.map(&:variant) }
  end

  def test_values_have_one_spelling_and_slips_are_refused
    spelled = %w[rows=10X rows.Posts=1_000x db_latency=0ms db_latency=500us db_latency=.002s].map { knob(_1).to_s }

    assert_equal %w[rows=10x rows.Posts=1000x db_latency=0 db_latency=0.5ms db_latency=2ms], spelled
    %w[rows=10 rows=0x rows=1.5x rows=10001x rows=].each { |text| assert_refused("whole factor") { knob(text) } }
    %w[db_latency=1 db_latency=-1ms db_latency=2s db_latency=1us].each { |text| assert_refused("its unit") { knob(text) } }
    assert_refused("names no table") { knob("rows.=2x") }
  end

  def test_a_latency_is_confirmed_to_within_a_tenth
    latency = knob("db_latency=1ms")

    assert_equal [true, false, false, true, true], [0.89, 0.91, 1.09, 1.11, nil].map { !!latency.mismatch("db_latency_ms" => _1) }
    assert_equal [false, true], [1_090_000, 1_110_000].map { !!latency.drift("db_pauses" => 1000, "db_paused_us" => _1) }
  end

  def test_empty_tables_are_no_effect
    assert_match(/no rows to multiply/, knob("rows.posts=2x").mismatch("rows" => {"users" => [1, 2]}))
    assert_nil knob("rows=2x").mismatch("rows" => {"users" => [1, 2]})
  end

  private

  def knob(text) = Paceline::Knobs::Knob.build(*text.split("=", 2))

  def stored(sizes, rounds: 8)
    variants = sizes.to_h do |size|
      ["rows=#{size}x", {ms: 1.0, knobs: {"rows" => "#{size}x"}, factors: ->(_) { CURVES.values.map { _1.call(size) } }}]
    end
    queries = sizes.to_h { |size| ["rows=#{size}x", [SCAN.merge("ms" => 2.0 * size), SCAN.merge("sql" => "SELECT ?", "ms" => 3.0)]] }
    StoredRuns.new(Dir.mktmpdir("run", tmp), endpoints: CURVES.keys).write(variants, rounds:, head: {"growth" => {"queries" => queries}})
  end
end
