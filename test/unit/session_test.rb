# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class SessionTest < Minitest::Test
  include Plans

  SECRET = "hunter2-hunter2"

  def test_a_run_that_returns_is_done_and_its_workspace_is_gone
    workspace = nil
    session.run do
      begin_run
      workspace = session.workspace.dir
      assert Paceline::Run::Lock.held?(dir)
    end

    assert_equal({"status" => "done"}, stored_ending)
    refute_path_exists workspace
    refute Paceline::Run::Lock.held?(dir)
  end

  def test_a_failure_is_stored_and_raised_without_secrets
    session.secrets.add(SECRET)
    error = assert_raises(Paceline::FailedRequests) do
      session.run do
        begin_run
        raise Paceline::FailedRequests.new("app", 3, "it said #{SECRET}")
      end
    end

    assert_equal ["failed", {"app" => 3}], stored_ending.values_at("status", "failed")
    assert_includes error.message, "it said"
    refute_includes error.full_message, SECRET
    refute_includes File.read("#{dir}/run.json"), SECRET
  end

  def test_an_interrupt_is_stored_and_raised
    assert_raises(Interrupt) do
      session.run do
        begin_run
        raise Interrupt
      end
    end

    assert_equal({"status" => "interrupted"}, stored_ending)
  end

  def test_a_failure_before_the_run_begins_leaves_no_folder
    assert_raises(Paceline::Error) { session.run { raise Paceline::Error, "no" } }

    assert_nil session.ending
    refute_path_exists dir
  end

  def test_a_nested_run_has_its_own_ending
    session.run do
      begin_run
      assert_raises(Paceline::Error) do
        session.nested("runs/1") do |inner|
          begin_run(inner)
          raise Paceline::Error, "no"
        end
      end
    end

    assert_equal "done", stored_ending["status"]
    assert_equal({"status" => "failed", "code" => "failed", "message" => "no"}, stored_ending("#{dir}/runs/1"))
  end

  private

  def dir = "#{tmp}/run"

  def session = (@session ||= Paceline::Session.new(plan, out: dir))

  def begin_run(owner = session) = owner.begin("bench", owner.plan.to_h)

  def stored_ending(folder = dir) = JSON.parse(File.read("#{folder}/run.json")).fetch("ending")
end
