# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"

class InstrumentTest < Minitest::Test
  include Experiments

  class Probed < MadeUpSubject
    attr_reader :probe_at_start

    def launch = @launch ||= Struct.new(:probe).new({"parts" => ["warmup"]})

    def start(round)
      @probe_at_start = launch.probe.dup
      super
    end
  end

  class WithParts < Paceline::Experiment::Instrument
    private

    def probe_parts = %w[warmup queries]

    def probe_settings = {"depth" => 3}
  end

  class Countdown < Paceline::Experiment::Instrument
    def initialize(subject, slices)
      super(subject)
      @left = slices
    end

    def perform(slice, &)
      @left -= 1 if slice.phase == :timed
      super
    end

    def ends_round? = true

    def finished? = @left <= 0
  end

  def setup
    @time = MadeUpSubject::Time.new(0.0)
  end

  def made_up(name) = Probed.new(name, @time, events) { 10 }

  def measure(subjects, **flags)
    planned = plan(**DEFAULTS.merge(flags), rounds: "1", variant: %w[a b])
    on_a_calm_machine(@time) { run_rounds(planned, subjects) }
  end

  def timed_slices = events.count { |kind, *, slice| kind == :perform && slice.phase == :timed }

  def test_without_hooks_it_measures_as_its_subject_does
    measure([made_up("a"), Paceline::Experiment::Instrument.new(made_up("b"))])

    assert_equal %w[a b], result.names
    assert_in_delta(*result.totals.map(&:cpu_seconds))
    assert_includes events, [:stop, "b", 1]
  end

  def test_the_probe_has_its_parts_only_during_the_round
    subject = made_up("b")
    measure([made_up("a"), WithParts.new(subject)])

    assert_equal({"parts" => %w[warmup queries], "depth" => 3}, subject.probe_at_start)
    assert_equal({"parts" => ["warmup"]}, subject.launch.probe)
  end

  def test_a_round_runs_past_its_time_until_every_subject_has_finished
    measure([Countdown.new(made_up("a"), 3), Countdown.new(made_up("b"), 7)], round_time: "1ms")

    assert_equal 2 * 7, timed_slices
  end

  def test_a_round_ends_before_its_time_when_every_subject_has_finished
    measure([Countdown.new(made_up("a"), 2), Countdown.new(made_up("b"), 2)], round_time: "1h")

    assert_equal 2 * 2, timed_slices
  end
end
