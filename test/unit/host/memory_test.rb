# frozen_string_literal: true

require "test_helper"

class MemoryTest < Minitest::Test
  def test_the_tighter_of_the_machine_and_the_container_counts
    assert_nil Paceline::Host::Memory.available_mb(tmp)

    write("proc/meminfo", "MemTotal: 8388608 kB\nMemAvailable: 4194304 kB\n")
    write("proc/self/cgroup", "0::/job\n")
    write("sys/fs/cgroup/job/memory.max", "max\n")
    assert_equal 4096, Paceline::Host::Memory.available_mb(tmp)

    write("sys/fs/cgroup/job/memory.max", "#{1 << 30}\n")
    write("sys/fs/cgroup/job/memory.stat", "anon #{256 << 20}\nfile 999999\n")
    assert_equal 768, Paceline::Host::Memory.available_mb(tmp)
  end
end
