# frozen_string_literal: true

require "prop_check"

# Property tests that draw the same cases on every run.
module Properties
  G = PropCheck::Generators

  def forall(*generators, &property)
    random = Random.new(1)
    seeded = generators.map do |generator|
      PropCheck::Generator.new { |**options| generator.generate(**options.merge(rng: random)) }
    end
    PropCheck.forall(*seeded).with_config(n_runs: 60).check(&property)
  end

  def gaussian(random) = Math.sqrt(-2 * Math.log(1 - random.rand)) * Math.cos(2 * Math::PI * random.rand)
end
