# frozen_string_literal: true

require "test_helper"

class ComparerTest < Minitest::Test
  BASE, COMMIT = %w[a b].map { |digit| Paceline::History::Commit.new(digit * 40, "", 0, [], "") }

  FailingCluster = Struct.new(:message) do
    def compare(*) = raise(Paceline::Error, message)
  end

  def test_a_commit_that_a_node_cannot_prepare_is_unmeasurable
    [BASE, COMMIT].each do |side|
      error = failure("On node1: Running `build:` failed for the ref #{side.id}.")

      assert_instance_of Paceline::History::Unmeasurable, error
      assert_equal side, error.commit
    end
  end

  def test_a_failure_of_the_cluster_counts_against_no_commit
    assert_instance_of Paceline::Error, failure("No node has taken a job for 15m.")
  end

  private

  def failure(message)
    plan = Paceline::Plan::Commands.new(["true"], {}, dir: tmp, single: true)
    assert_raises(Paceline::Error) do
      Paceline::Session.new(plan, out: Dir.mktmpdir("run", tmp)).run do |session|
        session.begin("history", plan.to_h)
        comparer = Paceline::History::Comparer.new(session, FailingCluster.new(message))
        comparer.measure(BASE, COMMIT, rounds: 2) { Paceline::Experiment::FixedRounds.new(2) }
      end
    end
  end
end
