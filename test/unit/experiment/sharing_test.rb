# frozen_string_literal: true

require "test_helper"

class SharingTest < Minitest::Test
  %i[Experiment Load Run Stats].each { |name| const_set(name, Paceline.const_get(name)) }

  # One request, in milliseconds.
  def effort(ran: 20.0, waited: 0.0, queued: 0.0, ready: ran + queued, **more)
    wall = (ran + waited + queued) / 1000.0
    lap = Load::CoreTime.new(wall: wall, late: 0.0, ran: ran / 1000.0, queued: (ready - ran) / 1000.0)
    made = Experiment::Effort.new(Load::Work.of([Load::Sample.new(0, :timed, 0.0, wall)]), [lap])
    made.cpu = ran / 1000.0
    more.each { |name, value| made.public_send(:"#{name}=", value / 1000.0) }
    made
  end

  # The block gives the two efforts of a slice, from whether it is shared, the core's speed and the endpoint.
  def trial(slices = 80, endpoints: [0].cycle)
    random = Random.new(3)
    Experiment::SharingTrial.new(2, random).tap do |found|
      endpoints.first(slices).each do |endpoint|
        shared = found.share_next?(endpoint)
        found.add(endpoint, yield(shared, 1 + random.rand(-0.05..0.05), endpoint), shared ? :shared : :alone)
      end
    end
  end

  def queueing(shared, waited) = [waited, shared ? 2 * waited : waited].map { effort(waited: _1) }

  def twins(**costs) = [effort(**costs), effort(**costs)]

  def test_a_time_leaves_out_the_wait_for_the_core_and_keeps_other_waiting
    assert_in_delta 0.025, effort(waited: 5, queued: 18).work.samples.first.seconds, 1e-9
  end

  def test_two_threads_that_wait_at_once_cannot_make_a_time_shorter_than_its_work
    assert_in_delta 0.020, effort(queued: 18, ready: 50).seconds, 1e-9
  end

  def test_it_measures_the_inflation_whatever_the_mix_of_endpoints
    found = trial(endpoints: [0, 0, 0, 1].cycle) do |shared, speed, endpoint|
      twins(ran: [50, 400][endpoint] * speed * (shared ? 1.3 : 1), queued: shared ? 60 : 0)
    end

    assert_nil found.objection(0.0)
    assert_predicate found, :complete?
    assert_in_delta 1.3, found.inflation, 0.03
  end

  def test_the_inflation_is_against_the_warm_slices_of_long_turns
    found = Experiment::SharingTrial.new(2, Random.new(3))
    found.add(0, twins(ran: 90), :earlier)
    [[:cold, 26], [:alone, 20], [:shared, 29]].cycle(10) { |kind, ran| found.add(0, twins(ran: ran), kind) }

    assert_in_delta 1.43, found.inflation, 0.01
  end

  def test_the_inflation_is_that_of_the_quickest_variant
    found = trial { |shared| [effort(ran: shared ? 230 : 200), effort(ran: shared ? 130 : 100)] }

    assert_in_delta 1.3, found.inflation, 0.01
  end

  def test_the_gap_is_what_only_long_turns_show
    gap, error = trial { |shared, speed| [effort(ran: 20 * speed), effort(ran: (shared ? 22 : 24.2) * speed)] }.gap(1)

    assert_in_delta Math.log(1.1), gap, 0.001
    assert_operator error, :<, 0.001
    assert_nil trial(2) { twins }.gap(1)
  end

  def test_only_short_requests_need_long_turns
    assert_equal [5, 4, 1, 1], [3, 24, 60, 900].map { |ran| trial { twins(ran: ran) }.turn_length }
  end

  def test_steady_waiting_is_no_objection_unless_one_variant_has_more_of_it
    found = [[5, 5], [5, 5.3], [0, 1], [6, 5]].map do |waits|
      trial { |_, speed| waits.map { effort(ran: 20 * speed, waited: _1) } }.objection(0.0)
    end

    assert_equal [nil, nil, :waits_longer, :waits_longer], found
  end

  def test_variants_that_queue_for_one_server_take_turns
    assert_equal :waiting_differs, trial { |shared| twins(waited: shared ? 30 : 20) }.objection(0.0)
    refute_nil trial { |shared| queueing(shared, 20) }.objection(0.0)
  end

  def test_a_rare_endpoint_goes_by_turns_unless_it_is_shown_to_be_safe
    rare = ->(count, &slice) { trial(endpoints: [1] * count + [0] * 70) { |shared, _, endpoint| endpoint.zero? ? twins : slice.call(shared) } }
    trials = [
      rare.call(3) { |shared| queueing(shared, 100) }, rare.call(2) { twins(waited: 100) }, rare.call(1) { twins(unseen_cpu: 50) },
      rare.call(7) { twins(waited: 100) }, rare.call(1) { twins }
    ]

    assert_equal [[0]] * 3 + [[0, 1]] * 2, trials.map { _1.cleared.keys.sort }
    assert_equal [nil], trials.map { _1.objection(0.0) }.uniq
  end

  def test_each_endpoint_has_its_own_shares_of_the_database
    found = trial(endpoints: [0, 1].cycle) { |_, _, endpoint| [effort(database_cpu: 2), effort(database_cpu: [2, 6][endpoint])] }

    assert_equal [[0.5, 0.5], [0.25, 0.75]], found.cleared.values.map { |seen| seen.database_shares.map { _1.round(4) } }
  end

  def test_each_other_objection
    assert_equal :several_cores, trial { [effort, effort(ready: 38)] }.objection(0.0)
    assert_equal :child_processes, trial { [effort, effort(unseen_cpu: 3)] }.objection(0.0)
    assert_equal :later_work, trial { [effort, effort(tail: 5)] }.objection(0.0)
    assert_equal :later_work, trial { twins }.objection(0.004)
    assert_equal :quick_requests, trial { twins(ran: 0.5) }.objection(0.0)
    assert_equal :too_few_requests, trial(4) { twins }.objection(0.0)
    assert_equal :cpu_differs, trial { |shared, speed| [effort(ran: 20 * speed), effort(ran: (shared ? 22 : 20) * speed)] }.objection(0.0)
    assert_equal :cpu_differs, trial { |shared, speed| twins(ran: (shared ? 10 : 20) * speed) }.objection(0.0)
  end

  def test_the_correction_gives_the_times_alone_and_both_ends_are_in_the_interval
    {additive: 121 + 10, proportional: 110 * 1.21}.each do |kind, inflated|
      efforts = [effort(ran: 121, queued: 121), effort(ran: inflated, queued: 121)]
      Experiment::SharingCorrection.new(1.21).apply(efforts, [0.5, 0.5])
      change = Math.log(efforts.last.seconds / efforts.first.seconds)
      low, high = Stats::Allowance.new(stretch: 1.21).widen(change, change)

      assert_in_delta 0.1, efforts.first.seconds, 1e-9
      assert_includes (low - 0.001)..(high + 0.001), Math.log(1.1)
      assert_in_delta Math.log(1.1), change, 1e-9 if kind == :additive
    end
  end

  def test_the_correction_leaves_waiting_alone_and_splits_the_database_by_its_shares
    efforts = [effort(ran: 24, database_cpu: 8), effort(ran: 24, waited: 5)]
    Experiment::SharingCorrection.new(1.2).apply(efforts, [0.25, 0.75])

    assert_equal [20, 25], efforts.map { (_1.seconds * 1000).round(6) }
    assert_equal [2, 6], efforts.map { (_1.database_cpu * 1000).round(6) }
  end

  def test_rounds_go_side_by_side_as_cores_and_memory_allow
    width = ->(rounds, cores, free_mb) { Experiment::Waves.width(rounds, variants: 2, cores: cores, free_mb: free_mb) }
    part = Run::Measurement.new({"memory_mb" => 100.0}, Run::Tally.new)
    shared, by_turns = [{"inflation" => 1.1}, {}].map { Run::Round.new(_1, "1", [part]) }

    assert_equal [1, 2, 1], [[1, 64e3], [64, 64e3], [8, 3e3]].map { width.call([], *_1) }
    assert_equal [2, 8, 3], [[2, 64e3], [64, 64e3], [8, 1e3]].map { width.call([shared], *_1) }
    assert_equal 1, width.call([by_turns], 8, 7e3)
  end

  def test_rounds_that_need_the_machine_get_it_one_at_a_time
    room = Experiment::Seat::Room.new(4)
    events = Thread::Queue.new
    threads = Array.new(3) do
      Thread.new do
        room.wait_until_alone
        events << :begins
        Thread.pass
        events << :ends
        room.leave
      end
    end
    Thread.pass until threads.all?(&:stop?)
    events << :sharing_ends
    room.leave
    threads.each(&:join)

    assert_equal [:sharing_ends] + %i[begins ends] * 3, Array.new(7) { events.pop }
  end

  def test_a_round_fills_the_time_until_no_other_needs_more
    room = Experiment::Seat::Room.new(3)
    early, late, old_boots = Array.new(3) { Experiment::Seat.new(room: room) }
    events = [-> { old_boots.leave }, -> { late.fill_until(0.0) { flunk } }]
    early.fill_until(Float::INFINITY) { events.shift.call }
    late.leave
    early.fill_until(Float::INFINITY) { flunk }

    assert_empty events
  end
end
