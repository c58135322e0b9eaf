# frozen_string_literal: true

require "test_helper"

class PressureTest < Minitest::Test
  def since(path, before, after)
    write(path, before)
    pressure = Paceline::Host::Pressure.new(tmp)
    write(path, after)
    pressure.since
  end

  def test_steal_is_the_eighth_figure_for_all_cores
    found = since("proc/stat", "cpu  1 2 3 4 5 6 7 100 9 10\n", "cpu  9 9 9 9 9 9 9 350 99 99\ncpu0 1 1 1 1 1 1 1 1 1 1\n")

    assert_in_delta 250.0 / Etc.sysconf(Etc::SC_CLK_TCK), found["steal_s"]
  end

  def test_throttling_is_that_of_the_processs_own_group
    write("proc/self/cgroup", "0::/jobs/7\n")
    write("sys/fs/cgroup/cpu.stat", "throttled_usec 5\n")

    assert_in_delta 1.5,
      since("sys/fs/cgroup/jobs/7/cpu.stat", "throttled_usec 500000\n", "throttled_usec 2000000\n")["throttled_s"]
  end

  def test_throttling_under_the_first_version_of_cgroups
    assert_in_delta 2.0,
      since("sys/fs/cgroup/cpu/cpu.stat", "throttled_time 0\n", "throttled_time 2000000000\n")["throttled_s"]
  end

  def test_what_cannot_be_read_is_unknown_and_not_zero
    assert_equal({"steal_s" => nil, "throttled_s" => nil}, Paceline::Host::Pressure.new(tmp).since)
  end
end
