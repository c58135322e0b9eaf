# frozen_string_literal: true

require "test_helper"
require "yaml"

class DrainChoiceTest < Minitest::Test
  JOB = {"job" => "DigestJob", "args" => ["{{user}}"]}.freeze

  # Whether it is a drain, and the warning if there is one.
  def choose(steps, flags = {"users" => "4"}, parts: [], sign_in: nil)
    scenario = {"data" => {"user" => [1, 2]}, "sign_in" => sign_in, "actions" => {"digest" => {"steps" => steps}}}
    write("paceline.yml", YAML.dump("scenario" => scenario.compact))
    plan = Paceline::Plan::Experiment.new(tmp, flags, single: true)
    launch = Paceline::Sandbox::Launch.new(tmp, {}).tap { _1.probe["parts"] = parts }
    choice = Paceline::Subjects::DrainChoice.new(plan.scenario, plan.settings, launch)
    [choice.drain?, choice.notes.to_h["jobs_inline"]]
  end

  def test_several_users_of_jobs_alone_are_a_drain
    assert_equal [true, nil], choose([JOB])
    assert_equal [true, nil], choose([JOB], parts: %w[gc_profile warmup])
  end

  def test_one_user_pages_and_a_diagnosis_need_no_workers
    assert_equal [false, nil], choose([JOB], {})
    assert_equal [false, nil], choose([{"get" => "/"}])
    assert_equal [false, nil], choose([JOB], parts: %w[profiler])
  end

  def test_it_says_why_jobs_under_load_get_no_workers
    sign_in = [{"get" => "/me", "capture" => {"me" => {"json" => "id"}}}]
    {
      "other steps" => choose([JOB, {"get" => "/"}]),
      "only with --users" => choose([JOB], {"rate" => "5"}),
      "from the sign-in" => choose([JOB.merge("args" => ["{{me}}"])], sign_in:)
    }.each do |reason, (drain, warning)|
      refute drain
      assert_includes warning, reason
    end
  end
end
