# frozen_string_literal: true

require "test_helper"

class GcTest < Minitest::Test
  def test_a_profile_has_each_collection_with_its_kind_and_reason
    profile = Paceline::GC.profile do
      GC.start
      GC.start(full_mark: false)
      Array.new(1000) { Object.new }
    end
    forced = profile[:collections].select { |collection| collection[:reason] == :method }

    assert_equal 2, forced.size
    assert_equal :major, forced.first[:kind]
    assert_operator forced.first[:pause_ms], :>, 0
    assert_equal profile[:collections].size, profile[:minor_count] + profile[:major_count]
    assert_operator profile[:allocations], :>=, 1000
    assert_operator profile[:gc_ms], :>, 0
  end

  def test_profiles_nest_and_leave_the_profiler_off_even_after_an_error
    inner = nil
    outer = Paceline::GC.profile do
      GC.start(full_mark: false)
      inner = Paceline::GC.profile { GC.start(full_mark: false) }
    end

    assert_equal [2, 1], [outer, inner].map { |profile| profile[:collections].count { |one| one[:reason] == :method } }
    assert_raises(IOError) { Paceline::GC.profile { raise IOError } }
    refute_predicate GC::Profiler, :enabled?
  end

  def test_the_knob_has_one_spelling_for_each_value
    values = ["Default", "out-of-band", "OFF:1.5gb", "off:512 MB"].map { |value| Paceline::Knobs::Knob.build("gc", value).value }

    assert_equal %w[default out_of_band off:1536MB off:512MB], values
    %w[on off: off:512 off:1MB default:1GB].each { |value| assert_raises(Paceline::InputError) { Paceline::Knobs::Knob.build("gc", value) } }
  end

  def test_out_of_band_is_refused_on_a_server_without_a_hook
    launch = Paceline::Sandbox::Launch.new(tmp, {}).tap { |made| made.server = "falcon" }

    assert_match(/needs one of the servers/, Paceline::Knobs::Knob.build("gc", "out_of_band").conflict(launch))
  end
end
