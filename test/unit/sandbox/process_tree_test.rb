# frozen_string_literal: true

require "test_helper"
require "minitest/mock"
require "timeout"

class ProcessTreeTest < Minitest::Test
  # Runs each line that it is sent, and then answers with the line's value.
  CHILD = <<~RUBY
    def cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    def burn(seconds) = (cpu + seconds).then { |till| nil while cpu < till }
    $stdout.sync = true
    $stdin.each_line { |line| p eval(line) }
  RUBY

  def setup
    @child = IO.popen([{"RUBYOPT" => nil}, RbConfig.ruby, "--disable-gems", "-e", CHILD, {pgroup: true}], "r+")
    @tree = Paceline::Sandbox::ProcessTree.new(@child.pid)
    ask("1")
  end

  def teardown
    Process.kill("KILL", -@child.pid)
    @child.close
    @tree.close
  end

  def without_proc(pid)
    Paceline::Host::ProcFs.stub(:available?, false) { Paceline::Sandbox::ProcessTree.new(pid) }
  end

  def ask(code)
    @child.puts(code)
    Timeout.timeout(60) { @child.gets }
  end

  def test_a_descendant_that_starts_later_is_found_with_its_memory
    before = @tree.memory_mb
    worker = ask('r, w = IO.pipe; fork { held = "x" * (40 << 20); w.puts; sleep }.tap { r.gets }').to_i

    assert_equal [[@child.pid, worker]] * 2, [@tree, without_proc(@child.pid)].map(&:pids)
    assert_includes (before + 35)..(before + 120), @tree.memory_mb
    assert_includes 40..120, without_proc(worker).memory_mb
    assert_nil without_proc(@child.pid).memory_mb
  end

  def test_cpu_time_holds_threads_and_children_that_have_ended
    before = @tree.cpu_seconds
    ask("Thread.new { burn(0.05) }.join; Process.wait(fork { burn(0.1) })")

    assert_includes 0.125..1.0, @tree.cpu_seconds - before
  end

  def test_a_tree_that_has_ended_is_at_rest
    gone = Process.spawn("true")
    tree = Paceline::Sandbox::ProcessTree.new(gone).tap(&:pids)
    Process.wait(gone)

    assert_equal [false, 0.0, 0.0], [tree.busy?, tree.cpu_seconds, tree.memory_mb]
    assert_equal 0.0, without_proc(gone).cpu_seconds
  ensure
    tree&.close
  end

  def test_idle_waits_for_work_after_the_answer
    ask("p 1; burn(0.1); File.write(#{"#{tmp}/done".inspect}, '')")
    idle = Paceline::Sandbox::Idle.new(@tree)
    idle.wait(0.0)

    assert idle.restless || File.exist?("#{tmp}/done")
    assert_equal 0.0, idle.wait(0.0) unless idle.restless
  end

  def test_a_quiet_time_catches_work_that_starts_after_a_pause
    ask("p 1; sleep 0.03; File.write(#{"#{tmp}/done".inspect}, ''); loop { burn(1) }")
    idle = Paceline::Sandbox::Idle.new(@tree)
    # Patience runs out as soon as the work has begun, so the test need not sit through it.
    real = Paceline::Clock.method(:now)
    leaps = 0
    Paceline::Clock.stub(:now, -> { real.call + (File.exist?("#{tmp}/done") ? (leaps += 1) : 0) }) { idle.wait(0.8) }

    assert_path_exists "#{tmp}/done"
    assert idle.restless
  end
end
