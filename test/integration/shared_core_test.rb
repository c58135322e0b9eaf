# frozen_string_literal: true

require "support/end_to_end"

class SharedCoreTest < EndToEnd
  # Works for that many milliseconds of CPU time, however quick or busy the machine is.
  WORK = <<~RUBY
    def work(milliseconds)
      now = -> { Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :float_millisecond) }
      stop = now.call + milliseconds
      nil while now.call < stop
    end
  RUBY

  def measure(body, *flags)
    run = paceline("compare", rack_app(body, boot: WORK), *flags, "--rounds", "2", "--warmup", "60",
      "--round-time", "300ms", "--format", "json", "--out", File.join(tmp, "run"))
    [JSON.parse(run.out), Paceline::Run::Folder.new(File.join(tmp, "run")).rounds]
  end

  def test_variants_share_a_core_and_get_the_times_that_they_have_alone
    result, rounds = measure('work(ENV["MS"].to_f); "ok"', "--vary", "env.MS=8,12")
    before, after = result["variants"].map { |variant| variant.dig("metrics", "mean_ms") }

    assert rounds.all?(&:shared_core?), rounds.map(&:by_turns_because).inspect
    assert_equal [Paceline::Sandbox::Cores.separate.size, 2].min, rounds.first.side_by_side
    assert_in_delta 8.5, before, 2.5
    assert_in_delta 4, after - before, 1.5
  end

  def test_by_turns_a_variant_runs_several_short_requests_in_a_row
    measure('note ENV["NAME"]; "ok"', "--vary", "env.NAME=a,b", "--pairing", "turns", "--no-counts")
    turns = journal.flatten.last(20).each_slice(5).map(&:uniq)

    assert_equal [[%w[a], %w[b]]] * 2, turns.each_slice(2).map(&:sort)
  end

  def test_variants_that_wait_for_each_other_take_turns
    lock = "#{open_folder}/lock".tap { File.write(_1, "") }
    body = "File.open(#{lock.inspect}) { |file| file.flock(File::LOCK_EX); sleep 0.01 }; 'ok'"
    _, rounds = measure(body, "--variant", "a", "--variant", "b")

    assert rounds.none?(&:shared_core?)
  end
end
