# frozen_string_literal: true

require "test_helper"
require "json"
require "yaml"
require_relative "../helpers/properties"

class CheckupTest < Minitest::Test
  include Properties

  def test_a_laptop
    assert_equal ["governor", "turbo", "SMT", "swap", "open files", "I/O scheduler", "net.ipv4.tcp_timestamps", "net.core.somaxconn"],
      named("warning", saved("laptop"))
    assert_empty named("unknown")
    assert_equal ["performance, powersave", "512 of 2048 MB in use", "none", "on for 2 of 3 known flaws", "1"],
      ["governor", "swap", "CPU quota", "mitigations", "net.ipv4.tcp_low_latency"].map { found(_1, "value") }
    assert_equal "echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/no_turbo", found("turbo", "remedy")
    assert_equal "echo mq-deadline | sudo tee /sys/block/sda/queue/scheduler", found("I/O scheduler", "remedy")
    assert_equal "ulimit -n 65536", found("open files", "remedy")
  end

  def test_a_virtual_machine
    assert_equal ["other load"], named("warning", saved("virtual_machine"))
    assert_equal %w[governor turbo], named("unknown")
    assert_equal ["none", "vda: mq-deadline", "Vulnerable"], ["CPU quota", "I/O scheduler", "tsa"].map { found(_1, "value") }
  end

  def test_a_container_with_a_quota
    assert_equal ["SMT", "steal time", "CPU quota"], named("warning", saved("container"))
    assert_equal ["governor", "turbo", "srbds", "I/O scheduler"], named("unknown")
    assert_equal ["1.5 cores", "10% of the busy time since boot"], ["CPU quota", "steal time"].map { found(_1, "value") }
  end

  def test_what_cannot_be_read_is_never_fine
    assert_equal ["unknown"], findings.map { _1["status"] }.uniq
    assert_includes checkup.to_s, "0 warnings. 17 could not be read"
  end

  def test_the_tightest_quota_above_the_group_counts
    write("proc/self/cgroup", "0::/pods/one\n")
    write("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n")
    write("sys/fs/cgroup/pods/cpu.max", "50000 100000\n")
    write("sys/fs/cgroup/cpu.max", "400000 100000\n")
    assert_equal "0.5 cores", found("CPU quota", "value")
  end

  def test_a_quota_of_version_1_in_a_container_that_sees_only_its_own_group
    write("proc/self/cgroup", "5:cpuset:/docker/abc\n4:cpu,cpuacct:/docker/abc\n")
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n")
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n")
    assert_equal "2 cores", found("CPU quota", "value")
  end

  def test_an_old_kernel_has_other_defaults
    saved("container", "proc/sys/kernel/osrelease" => "4.9.0", "proc/sys/net/core/somaxconn" => "128")
    assert_equal %w[warning ok unknown], %w[somaxconn net.core.somaxconn net.ipv4.tcp_tw_recycle].map { found(_1, "status") }
    write("proc/sys/net/ipv4/tcp_tw_recycle", "1\n")
    assert_equal "sudo sysctl -w net.ipv4.tcp_tw_recycle=0", found("net.ipv4.tcp_tw_recycle", "remedy")
  end

  def test_tight_limits_and_the_boost_of_amd
    saved("container", "sys/devices/system/cpu/cpufreq/boost" => "1", "proc/sys/net/ipv4/ip_local_port_range" => "60000\t60999",
      "proc/sys/net/ipv4/tcp_wmem" => "4096\t16384\t65536", "proc/sys/kernel/randomize_va_space" => "0")
    assert_empty ["turbo", "port range", "socket buffers", "address randomisation"] - named("warning")
    assert_equal "echo 0 | sudo tee /sys/devices/system/cpu/cpufreq/boost", found("turbo", "remedy")
  end

  def test_any_text_in_any_file_gives_findings_and_each_warning_a_remedy
    files = tree("laptop")
    saved("laptop")
    junk = G.array(G.one_of(*["0", "1", "-1", " ", "\n", "max", "[", "cpu", "9" * 30, "\xff", "0::/"].map { G.constant(_1) }), max: 6)
    forall(G.choose(0...files.size), junk) do |place, parts|
      write(files.keys[place], parts.join)
      all = JSON.parse(JSON.generate(findings))
      assert all.select { _1["status"] == "warning" }.all? { _1["reason"] && _1["remedy"] }
      write(files.keys[place], files.values[place])
    end
  end

  private

  def tree(name) = YAML.load_file(File.expand_path("../../fixtures/hosts/#{name}.yml", __dir__))

  def saved(name, changes = {})
    tree(name).merge(changes).each { |path, text| write(path, "#{text.chomp}\n") }
    findings
  end

  def checkup = Paceline::Machine::Checkup.new(Paceline::Run::HostFacts.new(Paceline::Host::Facts.to_h(tmp)))

  def findings = checkup.to_h.fetch("findings")

  def named(status, all = findings) = all.select { _1["status"] == status }.map { _1["name"] }

  def found(name, key) = findings.find { _1["name"] == name }.fetch(key)
end
