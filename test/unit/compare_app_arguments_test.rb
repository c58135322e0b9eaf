# frozen_string_literal: true

require "test_helper"

class CompareAppArgumentsTest < Minitest::Test
  TWO = {vary: {threads: [1, 2]}}.freeze

  def test_bad_arguments_are_named_and_start_nothing
    {
      {} => /one variant.*vary: \{jit/,
      {vary: "jit=off,yjit"} => /Hash, as in vary:.*String/,
      {vary: {jit: "off,yjit"}} => /`jit` needs an Array/,
      {vary: {jitt: %w[off yjit]}} => /\Avary: .*jitt.*jit/,
      {variants: {"a:b" => {}, "c" => {}}} => /`a:b` cannot be a name/,
      {variants: {a: "jit=off"}} => /Hash, as in variants:/,
      {variants: {a: {"env.A" => "x,jit=off"}, b: {}}} => /another knob/,
      {**TWO, path: "/"} => /`path` is no option.*paths/,
      {**TWO, rounds: 0} => /\Arounds: /,
      {**TWO, confidence: 95} => /\Aconfidence: /,
      {**TWO, config: "#{tmp}/none.yml"} => /none.yml/
    }.each do |options, message|
      error = assert_raises(ArgumentError, options.inspect) { compare(tmp, **options) }
      assert_match message, error.message
    end
    refute_path_exists "#{tmp}/run"
  end

  def test_a_missing_folder_is_named
    error = assert_raises(ArgumentError) { compare("#{tmp}/none", **TWO) }

    assert_includes error.message, "no folder #{tmp}/none"
  end

  def test_values_reach_the_plan_as_they_were_given
    flags = Paceline::Plan::Keywords.knobs(vary: {"env.A" => ["x,y", "z"]}, set: {threads: 3},
      variants: {old: {}, new: {"env.B" => "1,2", :workers => 2}})
    variant = Paceline::Plan::Experiment.new(tmp, flags).variants.fetch(2)

    assert_equal({"threads" => "3", "env.B" => "1,2", "workers" => "2", "env.A" => "x,y"},
      variant.knobs.to_h { [_1.name, _1.value.to_s] })
  end

  private

  def compare(dir, **options) = Paceline.compare_app(dir, out: "#{tmp}/run", quiet: true, **options)
end
