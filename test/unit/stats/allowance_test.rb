# frozen_string_literal: true

require "test_helper"

class AllowanceTest < Minitest::Test
  def judge(ratios, **allowance)
    Paceline::Stats::Judge.new(confidence: 0.95, margin: 0.02)
      .paired([1.0] * ratios.size, ratios.map { Math.exp(_1) }, Paceline::Stats::Allowance.new(**allowance))
  end

  CALM = [0.004, -0.003, 0.001, -0.004, 0.003, -0.001].freeze

  def test_one_major_gc_does_not_drown_the_other_rounds_and_still_counts
    lumps = [0, 0, 0.03, 0, 0, 0]
    ratios = CALM.zip(lumps).map(&:sum)

    assert_equal %i[undecided same], [judge(ratios), judge(ratios, lumps: lumps)].map(&:outcome)
    assert_in_delta 0.005, judge(ratios, lumps: lumps).change, 0.0001
  end

  def test_lumps_that_are_not_in_the_ratios_change_nothing
    assert_equal judge(CALM).high, judge(CALM, lumps: [0, 0, 0.03, 0, 0, 0]).high
  end

  def test_lumps_that_fall_at_random_rarely_make_a_difference_at_any_look
    random = Random.new(1)
    alarms = 400.times.count do
      lumps = Array.new(16) { [-0.05, 0, 0, 0.05].sample(random: random) }
      ratios = lumps.map { |lump| lump + random.rand(-0.003..0.003) }
      (4..16).any? { |rounds| %i[better worse].include?(judge(ratios.first(rounds), lumps: lumps).outcome) }
    end

    assert_operator alarms, :<=, 20
  end

  def test_a_stretch_widens_a_change_and_keeps_its_sign
    ratios = CALM.map { _1 / 10 + 0.2 }
    plain, stretched = [1.0, 1.44].map { judge(ratios, stretch: _1) }

    assert_equal plain.change, stretched.change
    assert_in_delta plain.low / 1.44, stretched.low, 1e-9
    assert_in_delta plain.high * 1.44, stretched.high, 1e-9
    assert_predicate stretched, :useful?

    reversed = judge(ratios.map(&:-@), stretch: 1.44)

    assert_in_delta 1, (1 + reversed.low) * (1 + stretched.high), 1e-9
    assert_in_delta 1, (1 + reversed.high) * (1 + stretched.low), 1e-9
  end

  def test_the_interval_reaches_to_what_long_turns_show
    ratios = CALM.map { _1 + 0.08 }
    missed = Paceline::Stats::Allowance.missed([0.12, 0.07, 0.13, 0.08, 0.11, 0.09].map { [_1, 0.04] })
    plain, reaching = [0.0, missed].map { judge(ratios, missed: _1) }

    assert_equal [plain.change, plain.low], [reaching.change, reaching.low]
    assert_in_delta 0.1, Math.log((1 + reaching.high) / (1 + plain.high)), 1e-9
    assert_equal :undecided, judge(ratios, missed: -missed).outcome
  end

  def test_gaps_of_pure_chance_rarely_widen_an_interval
    random = Random.new(4)
    noise = -> { 0.04 * (Array.new(12) { random.rand }.sum - 6) }
    widened = 500.times.count { Paceline::Stats::Allowance.missed(Array.new(6) { [noise.call, 0.04] }).nonzero? }

    assert_operator widened, :<=, 5
  end

  def test_a_contrast_finds_a_shift_among_kinds_within_its_error
    random = Random.new(2)
    missed = 200.times.count do
      kinds = Array.new(random.rand(3..8)) do
        level = random.rand(100.0)
        [0.0, 0.3].map { |shift| Array.new(random.rand(2..9)) { level + shift + random.rand(-1.0..1.0) } }
      end
      found = Paceline::Stats::Contrast.new(kinds + [[[5.0], []]])
      (found.difference - 0.3).abs > 2 * found.error
    end

    assert_includes 3..20, missed
  end
end
