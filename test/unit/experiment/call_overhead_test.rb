# frozen_string_literal: true

require "test_helper"

class CallOverheadTest < Minitest::Test
  %i[Experiment Load Run].each { |name| const_set(name, Paceline.const_get(name)) }

  def test_neither_the_request_nor_a_set_up_counts
    assert_equal [[2.0, 50]] * 2, [metrics, metrics(set_up: 30)]
  end

  def test_work_that_is_left_to_another_thread_counts
    assert_equal [11.3, 9810], metrics(later: 10)
  end

  def test_a_shared_core_shortens_only_the_work
    assert_equal [1.6, 50], metrics(set_up: 30, share: 0.8)
  end

  def test_a_database_server_counts_for_the_body_and_not_for_the_set_up
    assert_equal [7.0, 7.0], [0, 40].map { metrics(query: 5, set_up_query: _1).first }
  end

  private

  # Of one call, whose work takes 2 ms and 50 objects, and its request 0.3 ms and 60 objects.
  # All else is given in ms, and the app allocates 1,000 objects in each.
  def metrics(set_up: 0, later: 0, share: 1.0, query: 0, set_up_query: 0)
    ms = 1_000_000
    sample = Load::Sample.new(0, :timed, 0.0, 0.002)
    sample.call_cost = Load::CallCost.new([(2 + query) * ms, 2 * ms, 50,
      (2 + query + set_up + set_up_query) * ms, (2 + set_up) * ms, 50 + set_up * 1000, 0])
    effort = Experiment::Effort.new(Load::Work.of([sample]))
    effort.cpu = (2.3 + set_up + later) / 1000
    effort.database_cpu = (query + set_up_query) / 1000.0
    effort.shorten(share)
    totals = Experiment::Totals.new.tap { _1.add(effort) }
    stored = Run::Measurement.new(totals.to_h, Run::Tally.new)
    cpu_ms = (stored.cpu_seconds - stored.call_overhead_cpu_s) * 1000
    [cpu_ms.round(3), totals.call_overhead.net_objects(110 + (set_up + later) * 1000)]
  end
end
