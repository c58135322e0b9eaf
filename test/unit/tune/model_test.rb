# frozen_string_literal: true

require "test_helper"
require_relative "../helpers/properties"

class TuneModelTest < Minitest::Test
  include Properties

  Model = Paceline::Tune::EffectModel

  def test_effects_are_recovered_from_changes_tried_on_top_of_each_other
    forall(G.array(G.choose(-50..50), min: 1, max: 6)) do |percents|
      truth = percents.each_with_index.to_h { |percent, index| ["c#{index}", percent / 100.0] }
      pairs = truth.keys.each_index.map { |index| Model::Pair.new(truth.keys.first(index), truth.keys.first(index + 1), truth.values[index], 1.0) }
      model = Model.new(pairs + [Model::Pair.new([], truth.keys, truth.values.sum, 0.25)])

      truth.each { |name, effect| assert_in_delta effect, model.effects.fetch(name), 0.005 }
    end
  end

  def test_the_error_is_that_of_a_mean_and_adds_up_along_a_chain
    pairs = [0.07, 0.13, 0.07, 0.13].map { Model::Pair.new([], ["a"], _1, 1.0) }
    model = Model.new(pairs + [Model::Pair.new(["a"], %w[a b], 0.05, 1.0)])
    noise = Math.sqrt((4 * 0.03**2 + 2 * Model::USUAL_NOISE**2) / (3 + 2))

    assert_in_delta noise / 2, model.error([], ["a"]), 1e-4
    assert_in_delta noise, model.error(["a"], %w[a b]), 1e-4
    assert_in_delta noise * Math.sqrt(1.25), model.error([], %w[a b]), 1e-4
  end

  def test_a_noisy_pair_counts_for_less
    model = Model.new([Model::Pair.new([], ["a"], 0.1, 1.0), Model::Pair.new(["a"], [], -0.6, 0.25)])

    assert_in_delta Math.exp(0.2), model.ratio(["a"]), 0.001
  end
end
