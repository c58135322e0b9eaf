# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class MatrixTest < Minitest::Test
  include Plans

  def names(...) = plan(...).variants.map(&:name)

  def knobs(...) = plan(...).variants.map { |variant| variant.to_h["knobs"] }

  def test_every_combination_with_the_baseline_first
    assert_equal %w[jit=off,threads=1 jit=off,threads=3 jit=yjit,threads=1 jit=yjit,threads=3],
      names(vary: %w[JIT=Off,yjit threads=1,3])
  end

  def test_named_variants_combine_with_what_is_varied
    assert_equal %w[old,threads=1 old,threads=2 jit=yjit,threads=1 jit=yjit,threads=2],
      names(variant: %w[old:jit=off jit=yjit], vary: %w[threads=1,2])
  end

  def test_a_later_knob_of_a_variant_may_have_a_hyphen
    assert_equal [%w[env.A gem.rack-attack]], plan(variant: ["new:env.A=1,gem.rack-attack=6.7"]).variants.map { _1.knobs.map(&:name).sort }
  end

  def test_a_variant_can_run_against_itself
    assert_equal ["jit=off", "jit=off (2)"], names(vary: %w[jit=off,off])
  end

  def test_values_may_hold_commas_colons_and_nothing
    assert_equal [{"env.A" => "a:1,b:2"}, {"env.A" => ""}], knobs(vary: ['env.A=a:1\,b:2,'])
    assert_equal [{"env.A" => "a:1,b:2", "jit" => "off"}], knobs(variant: ["x:env.A=a:1,b:2,jit=off"])
  end

  def test_yaml_values_mean_what_was_typed
    assert_equal %w[off 3.10 no 010 1e3 12:30],
      knobs("vary:\n  env.A: [off, 3.10, no, 010, 1e3, '12:30']").flat_map(&:values)
  end

  def test_a_variants_own_knobs_win_over_those_for_all
    assert_equal [{"threads" => "4"}, {"threads" => "9"}],
      knobs("set: { threads: 2 }", set: %w[threads=4], variant: %w[a b:threads=9])
  end

  def test_flags_take_the_place_of_what_the_file_varies
    yaml = "vary: { jit: [off, yjit], threads: [1, 2] }"

    assert_equal %w[workers=1 workers=2], names(yaml, vary: %w[workers=1,2])
    assert_equal %w[threads=1 threads=2], names(yaml, set: %w[jit=off])
    assert_equal %w[app], names(yaml, single: true)
  end

  def test_a_path_in_the_file_starts_at_the_file
    write("perf/old/config.ru")

    assert_equal %w[dir=old], names(config: write("perf/plan.yml", "vary: { dir: [old] }"))
  end

  def test_secret_values_stay_out_of_the_plan
    found = plan(vary: %w[env.API_TOKEN=hunter22,hunter33], set: %w[env.REDIS_URL=redis://me:hunter44@localhost/1])

    refute_match(/hunter/, found.to_h.inspect)
    assert_equal 2, found.variants.map(&:name).uniq.size
  end

  def test_mistakes
    assert_refused("--vary:", "Did you mean `threads`?") { plan(vary: %w[thread=1,2]) }
    assert_refused("has no `=`") { plan(vary: %w[jit]) }
    assert_refused("varied twice") { plan(vary: %w[jit=off jit=yjit]) }
    assert_refused("81 variants") { plan(vary: %w[A B C D].map { |name| "env.#{name}=1,2,3" }) }
    assert_refused("paceline.yml:4:", "Did you mean `yjit`?") { plan("vary:\n  jit:\n    - off\n    - yjti") }
    assert_refused("paceline.yml:2:", "no values") { plan("vary:\n  jit: []") }
  end
end
