# frozen_string_literal: true

require "support/end_to_end"

# Paceline is told that there is no /proc, as on macOS. `ps` is the real one.
class WithoutProcTest < EndToEnd
  HIDE = <<~RUBY
    File.singleton_class.prepend(Module.new { def exist?(path) = path != "/proc/self/task" && super })
  RUBY

  def test_cpu_time_and_the_memory_of_several_processes_get_no_verdict
    run = compare(rack_app("burn(0.002)"), "--set", "workers=2", "--vary", "preload=off,on", env: hidden)
    judged = run.json["comparisons"].map { _1["metric"] }

    assert_equal ["mean_ms"], judged & %w[mean_ms cpu_ms memory_mb]
    assert_equal ["no_proc"], run.warnings.keys & %w[no_proc resting_cpu]
  end

  def test_they_cannot_decide_but_for_a_command
    %w[cpu_ms memory_mb].each do |metric|
      run = compare(rack_app, "--vary", "env.A=1,2", "--metric", metric, env: hidden, status: 2)

      assert_includes run.err, "no /proc, so #{metric} cannot be measured"
    end
    assert_includes paceline("tune", rack_app, env: hidden, status: 2).err, "no /proc"
    run = paceline("ab", "ruby -e 1", "ruby -e 2", "--metric", "cpu_ms", "--rounds", "1", "--round-time", "1ms", "--format", "json", env: hidden)

    assert_equal "cpu_ms", run.json["comparisons"].first["metric"]
  end

  private

  def hidden = {"RUBYOPT" => "-r#{write("hide.rb", HIDE)}"}
end
