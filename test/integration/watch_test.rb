# frozen_string_literal: true

require "support/end_to_end"
require "csv"
require "io/console"
require "pty"
require "securerandom"

class WatchTest < EndToEnd
  def test_a_child_that_starts_later_is_followed_until_all_have_ended
    script = write("parent.rb", <<~RUBY)
      wait = ->(file) { sleep 0.02 until File.exist?(file) }
      wait.call("fork")
      Process.wait(fork { ("x" * 40_000_000).tap { wait.call("end") } })
    RUBY
    parent = execute(RbConfig.ruby, "--disable-gems", script, "hunter2")
    run = start("watch", parent.pid, "--interval", "50ms", "--csv", "copy.csv", "--out", "run", "--format", "json")
    Execution.await("a first look") { looks.any? }
    write("fork")
    Execution.await("the child's memory") { looks.any? { |row| row["private_mb"].to_f > 38 } }
    write("end")

    assert_equal 0, run.status, run.to_s
    child, root = run.json.dig("watch", "processes")
    assert_equal [parent.pid, parent.pid], [child["parent"], root["pid"]]
    assert_includes 38..70, child["most_mb"]
    assert_equal File.read("#{tmp}/run/samples.csv"), File.read("#{tmp}/copy.csv")
    assert_includes File.read("#{tmp}/run/report.html"), "PSS (MB)"
    refute_includes Dir.glob("#{tmp}/run/*.*").map { |path| File.read(path) }.join, "hunter2"
  end

  def test_a_terminal_gets_a_live_table_and_an_interrupt_the_result
    PTY.open do |screen, terminal|
      run = start("watch", Process.pid, "--interval", "100ms", err: terminal)
      drawn = +""
      Execution.await("a second table") { (drawn << screen.readpartial(4096) if screen.wait_readable(0)).to_s.include?("\e[J") }
      run.signal("INT")
      Execution.await("the end") { !run.running? || (screen.wait_readable(0) && screen.readpartial(65_536) && nil) }

      assert_equal 130, run.status
      assert_match(/PSS +RSS +private +peak +virtual +swap +CPU.*\n *\d+ /, drawn)
      assert_match(/process(es)? held [\d.,]+ MB at first/, run.out)
    end
  end

  def test_bad_input
    assert_match(/no process 99999999/, paceline("watch", "99999999", status: 2).err)
    assert_match(/there already/, paceline("watch", "puma", "--csv", write("mine.csv", "mine"), status: 2).err)
    assert_equal "mine", File.read("#{tmp}/mine.csv")
    assert_match(/No process had `x\h+`/, paceline("watch", "x#{SecureRandom.hex}", "--duration", "10ms", status: 2).err)
  end

  private

  def looks = File.exist?("#{tmp}/copy.csv") ? CSV.read("#{tmp}/copy.csv", headers: true).to_a.drop(1).map { columns.zip(_1).to_h } : []

  def columns = Paceline::Memory::WatchRow::COLUMNS
end
