# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class RulesTest < Minitest::Test
  include Plans

  SCENARIO = <<~YAML
    scenario:
      actions:
        read: {steps: [get: /a]}
        write: {steps: [get: /a, post: /b]}
  YAML

  def test_shares_bounds_and_lists_of_both
    found = limits("time: 3%\n  P95: [+10 %, 0.3 s]\n  start-up: 500ms\n  memory: 1GB\n  queries: 0\n  throughput: 5%")

    assert_equal ["mean time +3%", "p95 time +10%", "p95 time at most 300 ms", "start-up time at most 0.5 s",
      "memory at most 1024 MB", "queries per request at most 0 queries", "throughput -5%"], found
  end

  def test_an_endpoint_is_named_by_its_action_its_request_or_both
    assert_equal ["mean time of write: GET /a +1%", "mean time of write: POST /b +1%"], limits("endpoints: {write: {time: 1%}}")
    assert_equal ["mean time of read: GET /a +1%", "mean time of write: GET /a +1%"], limits("endpoints: {/a: {time: 1%}}")
    assert_equal ["mean time of read: GET /a +1%"], limits("endpoints: {'read: get /a': {time: 1%}}")
  end

  def test_the_flag_wins_over_the_file_and_the_file_over_the_default
    assert_equal ["mean time +1%", "memory +5%"], limits("time: 8%\n  memory: 5%", flags: {"fail_if_slower" => "1"})
    assert_equal ["mean time +8%"], limits("time: 8%", default: "3%")
    assert_equal ["mean time +3%", "memory +5%"], limits("memory: 5%", default: "3%")
  end

  def test_a_start_up_takes_its_own_budgets_and_names_the_others
    write("paceline.yml", "budgets: {time: 3%, startup: 10%, queries: 5}\n")
    rules = Paceline::Ci::GateRules.new(Paceline::Plan::Startup.new(tmp, {})).to_h

    assert_equal [["startup_s"], ["mean time", "queries per request"]], [rules["limits"].map { _1["metric"] }, rules["unchecked"]]
  end

  def test_mistakes_are_named_with_their_line
    assert_refused(/paceline.yml:2: `300` is no limit for p95 time.*300ms/) { limits("p95: 300") }
    assert_refused(/:2: unknown key `memroy`. Did you mean `memory`/) { limits("memroy: 5%") }
    assert_refused(/:2: `time` has no limit/) { limits("time:") }
    assert_refused(/:2: the scenario has no endpoint `\/c`.*read: GET \/a/) { limits("endpoints: {/c: {time: 1%}}") }
    assert_refused(/:2: unknown key `memory`/) { limits("endpoints: {/a: {memory: 1%}}") }
    assert_refused(/--fail-if-slower: `0.03` could be 0.03% or 3%/) { limits("", flags: {"fail_if_slower" => "0.03"}) }
    assert_refused(/no limit on anything/) { limits("") }
  end

  def test_budget_for_budgets_is_refused_for_a_command
    flags = {"config" => write("limits.yml", "budget:\n  memory: 3%\n"), "fail_if_slower" => "3%"}

    assert_refused(/limits.yml:2: .*Write `budgets:`/) { Paceline::CLI::GateFlags.rules(flags, Paceline::Plan::Commands.new(%w[a b], flags)) }
  end

  private

  def limits(budgets, flags: {}, default: nil)
    Paceline::CLI::GateFlags.rules(flags, plan("budgets:\n  #{budgets}\n#{SCENARIO}"), default: default).limits.map { "#{_1.label} #{_1}" }
  end
end
