# frozen_string_literal: true

require "support/end_to_end"
require "support/repositories"

class AbTest < EndToEnd
  include Repositories

  def test_commands_take_turns_after_one_setup_and_a_warm_up
    commands = %w[a b].map { |name| "echo #{name} >> log" }
    run = ab(*commands, "--setup", "echo setup >> log", "--prepare", "echo before >> log", "--warmup", "2", "--name", "one", "--name", "two")
    lines = File.readlines("#{tmp}/log", chomp: true)

    assert_equal %w[setup before a before a before b before b], lines.shift(9)
    assert_equal [%w[a b before before]], lines.each_slice(4).map(&:sort).uniq
    assert_equal [%w[one two], [lines.size / 4] * 2], [run.variants("name"), run.variants("requests")]
    assert_empty %w[mean_ms user_ms system_ms context_switches] - run.variants("metrics").first.compact.keys
  end

  def test_peak_memory_is_the_command_s_own
    small, large = ab("true", "ruby --disable-gems -e '\"x\" * (100 << 20)'").variants("metrics", "memory_mb")

    assert_nil small
    assert_in_delta 115, large, 15
  end

  def test_a_printed_number_is_judged_in_its_direction_and_left_out_of_the_output_that_must_match
    commands = ["echo 'sum 7'; echo fps: 1,000.0", "echo 'sum 7'; echo fps: 1,250.0"]
    found = ab(*commands, "--extract", 'fps: (\S+)', "--higher-is-better", "--same-output", rounds: 6).json["comparisons"].first

    assert_equal ["score", true, 0.25, "better"], found.values_at("metric", "primary", "change", "outcome")
  end

  def test_knobs_reach_a_ruby_and_are_confirmed
    run = ab("ruby -e 'puts ENV[%(SIZE)]'", "--vary", "env.SIZE=10,5", "--set", "jit=off", "--set", "allocator=jemalloc", "--extract", '\d+')

    assert_equal [10, 5], run.variants("metrics", "value")
    assert_equal [%w[off jemalloc]] * 2, run.variants("observed").map { _1.values_at("jit", "allocator") }
    assert_match(/jit=off had no effect on `true`: it started no Ruby/, ab("true", "--set", "jit=off", status: 3).err)
    assert_match(/did not load/, ab("true", "--vary", "allocator=glibc,#{write("empty.so")}", status: 3).err)
  end

  def test_each_ref_is_built_in_a_copy_and_the_checkout_stays_as_it_is
    dir = File.dirname(write("repo/.gitignore", "built\n"))
    %w[8 4].each do |size|
      write("repo/source", size)
      commit(dir, size)
    end
    write("repo/built", "1")
    flags = ["--vary", "ref=HEAD~,.", "--setup", "cat source > built", "--extract", '\d+', "--out", "#{tmp}/run"]

    assert_includes ab("cat built", "--vary", "ref=HEAD~,HEAD", "--out", "#{tmp}/stale", chdir: dir).warnings, "same_file"
    assert_unchanged(dir) { assert_equal [8, 4], ab("cat built", *flags, chdir: dir).variants("metrics", "value") }
  end

  def test_a_build_does_not_use_up_the_budget
    run = paceline("ab", "echo 1", "echo 2", "--extract", '\d', "--build", "sleep 4", "--budget", "4s", "--round-time", "1ms", "--format", "json")

    assert_operator run.json["rounds"], :>, 1
  end

  def test_what_goes_wrong_with_a_command_is_named
    {
      ["true", "echo broken >&2; exit 7"] => [3, /exited with status 7.*broken/m],
      ["true", "no-such-program"] => [2, /`no-such-program` was not found on the PATH/],
      ["sleep 600", "--timeout", "50ms"] => [3, /did not end within 0.05 s/],
      ["echo 1", "echo 2", "--same-output"] => [3, /echo 2 printed "2\\n" in line 1/],
      ["echo 0", "--extract", '\d'] => [3, /printed 0, and .* above zero/]
    }.each { |arguments, (status, message)| assert_match message, ab(*arguments, status: status).err }
  end

  def test_a_process_that_is_left_running_is_reported_and_ended
    assert_includes ab("sleep 600 &").warnings.keys, "left_running"
  end

  def test_workers_are_started_for_each_round_and_judged_by_their_own_values
    workers = [4, 3].map { |value| worker("echo started #{value} >> log", "echo chatter; echo 'VALUES [#{value}, #{value}.0]'") }
    found = ab(*workers, "--worker", rounds: 6).json["comparisons"].first

    assert_equal ["value", -0.25, "better"], found.values_at("metric", "change", "outcome")
    assert_equal [7, 7], File.readlines("#{tmp}/log").tally.values
  end

  def test_what_goes_wrong_with_a_worker_is_named
    {
      "echo gone >&2; exit 5" => /exited with status 5 before it had answered.*gone/m,
      "echo VALUE many" => /answered `VALUE many`/,
      "printf 'OK\\nOK\\n'" => /answered more than once/
    }.each { |reply, message| assert_match message, ab(worker(":", reply), "--worker", status: 3).err }
    assert_match(/gave no answer within 0.2 s/, ab(worker(":", "echo what"), "--worker", "--timeout", "200ms", status: 3).err)
  end

  def test_blocks_run_in_a_new_process_for_each_round
    script = <<~RUBY
      at_exit { puts "exit" }
      noted = false
      result = Paceline.compare(rounds: 2, round_time: 0.01, warmup: 1, metric: :allocations, quiet: true) do |x|
        x.report("two") { noted ||= File.write("log", "\#{Process.pid}\n", mode: "a"); [Object.new] }
        x.report("four") { [[[Object.new]]] }
      end
      puts result.to_h["variants"].map { _1["metrics"]["allocations"] }, result.verdict("four").change.round(2)
      Paceline.compare(quiet: true) { |x| x.report { 1 }; x.report("bad") { raise "no good" } } rescue puts $!.message[/worker bad|$/], $!.message[/no good/]
    RUBY

    assert_equal "2.0\n4.0\n1.0\nworker bad\nno good\nexit\n", execute!(RbConfig.ruby, "-I#{ROOT}/lib", "-rpaceline", "-e", script)
    assert_equal 2, File.readlines("#{tmp}/log").uniq.size
    assert_nothing_left
  end

  def test_noise_gives_the_smallest_change_for_three_lengths_of_run
    noise = paceline("noise", "--rounds", "5", "--round-time", "10ms", "--format", "json", "--", "sleep", "0.001").json["noise"]
    changes = noise["detectable"].map { _1["change"] }

    assert_equal [1, 5, 30], noise["detectable"].map { _1["minutes"] }
    assert_equal changes.sort.reverse, changes
    assert_operator changes.last, :<, noise["spread"]
  end

  def test_a_folder_of_benchmarks_gets_a_verdict_for_each_and_a_geometric_mean
    write("bench/block.rb", "benchmark(checksum: 3) { 1 + 2 }")
    write("bench/script.rb", "require_relative '_helper'")
    write("bench/_helper.rb", "")
    flags = %w[bench --vary rubyopt=--disable-gems,--disable-gems --rounds 1 --round-time 1ms --warmup 0 --format json]
    result = paceline("suite", *flags).json
    variant = result["variants"].first

    assert_equal [["geomean_ms", nil], %w[mean_ms block], %w[mean_ms script]], result["comparisons"].map { _1.values_at("metric", "endpoint") }
    assert_in_epsilon Math.sqrt(variant["endpoints"].map { _1["mean_ms"] }.reduce(:*)), variant["metrics"]["geomean_ms"], 0.002

    write("bench/block.rb", "benchmark(checksum: 3) { 4 }")
    assert_match(/block.rb gave 4, and its checksum is 3/, paceline("suite", *flags, status: 3).err)
  end

  def test_judge_reads_files_and_stores_a_run
    write("before.txt", "10.1\n9.9\n10.0\n10.2\n9.8\n")
    write("after.txt", "8.1\n7.9\n8.0\n8.2\n7.8\n8.0\n")
    run = paceline("judge", "before.txt", "after.txt", "--out", "run")

    assert_match(/\Aafter has a 20% lower value than before.*Warning \(unpaired\)/m, run.out)
    assert_equal run.out, paceline("report", "run", "--format", "text").out

    write("after.txt", ([7.0, 7.1, 6.9] * 19 + [100] * 3).shuffle(random: Random.new(1)).join("\n"))
    write("before.txt", [10.0, 10.1, 9.9].cycle(20).to_a.join("\n"))
    assert_match(/undecided .* the plain means tell otherwise/, paceline("judge", "before.txt", "after.txt", "--confidence", "50%", "--verbose").out)
  end

  private

  def ab(*arguments, rounds: 1, **options)
    paceline("ab", *arguments, "--rounds", rounds, "--round-time", "10ms", "--format", "json", **options)
  end

  def worker(start, reply) = "#{start}; while read word count && [ $word = ITERS ]; do #{reply}; done"
end
