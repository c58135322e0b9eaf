# frozen_string_literal: true

require "test_helper"
require "support/execution"

class ProcFsTest < Minitest::Test
  ProcFs = Paceline::Host::ProcFs

  def test_proc_and_ps_agree_on_a_process_whose_name_looks_like_fields
    program = File.join(tmp, "a)Z(1")
    FileUtils.cp("/bin/sh", program)
    IO.popen([program, "-c", "echo; read line", "two words", {pgroup: true}], "r+") do |child|
      child.gets
      readers.each do |reader|
        stat = reader.stat(child.pid)

        assert_equal ["a)Z(1", Process.pid, child.pid], [stat.name, stat.parent, stat.group]
        assert_predicate stat, :alive?
        assert_includes reader.children(Process.pid), child.pid
        assert_equal "#{program} -c echo; read line two words", reader.command(child.pid)
        assert_includes 1..reader.memory(child.pid).virtual, reader.memory(child.pid).rss
      end
      assert_equal "two words", ProcFs.arguments(child.pid).last
      assert_equal child.pid, ProcFs.inner_pid(child.pid)
    end
  end

  def test_a_process_that_has_ended_is_not_alive_and_then_unknown
    pid = Process.spawn("true")
    Execution.await("it to end") { !ProcFs.stat(pid).alive? }
    readers.each { |reader| refute_predicate reader.stat(pid), :alive? }
    Process.wait(pid)

    readers.each do |reader|
      assert_equal [nil] * 3, [reader.stat(pid), reader.memory(pid).rss, reader.pages(pid).pss]
    end
  end

  def test_a_warden_can_read_a_process_tree_without_gems
    script = "print Paceline::Sandbox::ProcessTree.new($$).pids == [$$]"
    code = Paceline::Sandbox::Confinement::CODE
    command = [{"RUBYOPT" => nil}, RbConfig.ruby, "--disable-gems", *code, "-e", script]

    assert_equal "true", IO.popen(command, &:read)
  end

  private

  def readers = [ProcFs, Paceline::Host::Ps.new.tap(&:pids)]
end
