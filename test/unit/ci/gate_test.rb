# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"
require "unit/helpers/properties"

class GateTest < Minitest::Test
  include Experiments
  include Properties

  def test_a_slowdown_beyond_the_figure_fails_as_soon_as_there_is_an_interval
    found = gate({"old" => 10, "new" => wobbling(10.6)})

    assert_equal [:failed, 4], [found.outcome, found.result.rounds]
    assert_match(/fails: in new, mean time is \+6.0% \(.*\), and the limit is \+3%/, found.sentence)
  end

  def test_a_real_slowdown_within_the_figure_passes
    found = gate({"old" => 10, "new" => wobbling(10.23)})

    assert_equal %w[worse passed], [comparison(found.result)["outcome"], found.result.to_h.dig("gate", "outcome")]
    assert_predicate found, :passes?
  end

  def test_a_gate_that_measured_nothing_does_not_pass
    found = gate({"old" => 10, "new" => 10}, metric: "allocations")

    assert_equal [:void, false], [found.outcome, found.passes?]
  end

  def test_broken_pages_void_the_gate_and_changed_ones_keep_it
    pages = ->(ms, &body) { proc { |slice| {ms: ms, body: body.call(slice.index), url: "/a"} } }
    items = pages.call(10) { |id| "<p>Item #{id}</p>" }

    [5, 20].each do |ms|
      emptied = gate({"old" => items, "new" => pages.call(ms) { "" }})

      assert_equal [:void, false], [emptied.outcome, emptied.passes?]
      assert_match(/no verdict, because the pages of new differ/, emptied.sentence)
    end
    assert_equal :passed, gate({"old" => items, "new" => pages.call(5) { |id| "<p>Product #{id}</p>" }}).outcome
  end

  def test_an_estimate_beyond_the_figure_is_not_enough
    noisy = {"old" => 10, "new" => wobbling(10.5, 0.04)}
    found = gate(noisy, budget: "4s")

    assert_operator found.checks.first.verdict.change, :>, 0.03
    assert_equal [:undecided, true], [found.outcome, found.passes?]
    assert_includes found.result.warnings.map(&:first), "gate_undecided"
    refute_predicate gate(noisy, budget: "4s", strict: true), :passes?
  end

  def test_less_throughput_is_the_slowdown
    assert_equal :failed, gate({"old" => 10, "new" => wobbling(11)}, metric: "throughput_rps").outcome
    assert_equal :passed, gate({"old" => 10, "new" => wobbling(9)}, metric: "throughput_rps").outcome
  end

  def test_a_variant_whose_requests_fail_never_passes
    failing = proc { |slice, round| {ms: 9 + round * 0.001, status: (slice.index % 10 == 9) ? 500 : 200} }
    found = gate({"old" => 10, "new" => failing}, allow_errors: "50%")

    assert_equal [:void, false], [found.outcome, found.passes?]
    assert_match(/requests to new failed/, found.sentence)
  end

  def test_a_baseline_whose_requests_fail_raises_no_alarm
    failing = proc { |slice, round| {ms: 9 + round * 0.001, status: (slice.index % 10 == 9) ? 500 : 200} }

    assert_equal :undecided, gate({"old" => failing, "new" => 10}, allow_errors: "50%").outcome
  end

  def test_a_run_that_did_not_finish_never_passes
    gate({"old" => 10, "new" => wobbling(10)})
    @writer.amend("ending" => {"status" => "interrupted"})

    assert_equal :void, Paceline::Ci::GateSection.of(result).outcome
  end

  def test_one_endpoint_beyond_its_budget_fails_though_the_whole_is_within
    write("paceline.yml", "budgets:\n  endpoints:\n    /b: {time: 10%}\n")
    sides = [1, 1.3].map { |cost| proc { |_, round| [{ms: 50}, {ms: cost + round * 0.001, endpoint: 3}] } }
    found = gate({"old" => sides[0], "new" => sides[1]})

    assert_equal [:failed, ["mean time of GET /b"]], [found.outcome, found.checks_with(:exceeded).map(&:label)]
  end

  def test_a_bound_is_about_the_variant_alone
    outcomes = %w[9ms 0.011s].map do |bound|
      write("paceline.yml", "budgets:\n  p95: #{bound}\n")
      gate({"old" => 10, "new" => wobbling(10)}).outcome
    end

    assert_equal %i[failed passed], outcomes
  end

  def test_a_bound_is_for_each_request_though_steps_redirect
    write("paceline.yml", "budgets:\n  time: 15ms\n")
    redirecting = proc { |_, round| [{ms: 10 + round * 0.001, status: 302}, {ms: 10, redirected: true}] }

    assert_equal :passed, gate({"old" => redirecting, "new" => redirecting}).outcome
  end

  def test_an_endpoint_that_gets_no_request_is_undecided_and_does_not_use_up_the_budget
    write("paceline.yml", "budgets:\n  endpoints:\n    /b: {time: 10%}\n")
    found = gate({"old" => 10, "new" => wobbling(10)})

    assert_equal [:undecided, 6], [found.outcome, found.result.rounds]
  end

  # Each of the eight variants sits right at the limit, where an alarm is likeliest.
  def test_many_checks_together_keep_the_error_rate
    random = Random.new(1)
    limit = Paceline::Ci::Limit.new(Paceline::Metric.fetch("mean_ms"), nil, share: 0.03)
    alarms = 100.times.count do
      Array.new(8) { Array.new(16) { [1.0, 1.03 * Math.exp(0.01 * gaussian(random))] } }.any? do |pairs|
        (4..16).any? { |rounds| Paceline::Ci::LimitCheck.new(result_of(pairs.first(rounds)), 1, limit, 8).interval_outcome == :exceeded }
      end
    end

    assert_operator alarms, :<=, 3
  end

  private

  Given = Struct.new(:values, :settings) do
    def run = self

    def comparisons = self

    def pairs(*, **) = values

    def allowance(*) = Paceline::Stats::Allowance::NONE
  end

  def result_of(pairs) = Given.new(pairs, Paceline::Run::Settings.new({"confidence" => 0.95}))

  def gate(variants, **flags)
    @flags = {"fail_if_slower" => "3%", "path" => DEFAULTS[:path]}.merge(flags.transform_keys(&:to_s))
    Paceline::Ci::GateSection.of(experiment(variants, **flags))
  end

  def run_rounds(planned, subjects)
    @writer = Paceline::Run::Writer.new(Dir.mktmpdir("run", tmp), planned.secrets)
    @writer.begin("compare", planned.to_h)
    @writer.amend("gate" => Paceline::CLI::GateFlags.rules(@flags, planned).to_h)
    policy = Paceline::Ci::GatePolicy.new(Paceline::Experiment::Budget.new(planned.settings.budget))
    Paceline::Experiment::Runner.new(subjects, planned.settings, @writer, Paceline::Experiment::Progress.new(progress)).run(policy)
    @writer.amend("ending" => {"status" => "done"})
  end
end
