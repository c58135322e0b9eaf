# frozen_string_literal: true

require "support/end_to_end"

class AbprofTest < EndToEnd
  def test_workers_of_each_style_give_their_samples
    one = worker("iteration_with_return_value { 4 }")
    two = worker("n_iterations_with_return_value { |n| print '.'; n }")
    lines = abprof("abprof", "--burnin=1", "-i", "2", "--min-trials", "5", "-r", "-f", one, two).out.lines(chomp: true)

    assert_match(/\ABeginning sampling/, lines.first)
    assert_equal [2, 3, 4, 5], lines.filter_map { _1[/\ATrial (\d+), Welch's T-test p value: \S+ +\(Guessed smaller: 2\)/, 1]&.to_i }
    assert_includes lines, "Lower (faster?) process is 2, command line: #{two.inspect}"
    assert_equal ["Samples for P1: #{[4.0] * 10}", "Samples for P2: #{[2.0] * 5}"], lines.last(2)
  end

  def test_no_difference_exits_with_2_only_if_asked
    timed = worker("iteration { 1 }")

    assert_match(/^no significant difference/, abprof("abprof", "-a", "1", timed, timed).out)
    abprof("abcompare", "-a", "1", "--fail-on-divergence", "true", "true", status: 2)
  end

  def test_bare_commands_keep_every_run_and_a_static_order
    run = abprof("abcompare", "-u", "1", "-i", "2", "-m", "2", "-a", "2", "-s", "-r", "printf 1 >> log", "printf 2 >> log")

    assert_equal "12" * 5, File.read("#{tmp}/log")
    assert_equal 4, JSON.parse(run.out[/P2: (.*)/, 1]).size
  end

  def test_bad_usage_and_a_failing_command_have_abprof_s_statuses
    assert_match(/exactly two commands/, abprof("abcompare", "true", status: 255).out)
    assert_match(/pvalue/, abprof("abcompare", "--pvalue", "5", "true", "true", status: 255).err)
    assert_match(/`false` exited with status 1/, abprof("abcompare", "true", "false", status: 1).err)
  end

  def test_the_dsl_samples_at_the_exit_or_when_asked
    script = <<~RUBY
      calls = 0
      settings = proc { warmup 1; p_value 0.01; min_trials 3; max_trials 3; iters_per_trial 2; bare true; report { calls += 1 }; report { 1 } }
      state = ABProf.compare(no_at_exit: true, &settings).run_sampling(no_print_summary: true)
      p [calls, state[:iter], state[:samples].map(&:size), state[:p_tests].size, ABProf.summarize("median", [4, 1, 2, 3])]
      ABProf.compare(&settings)
    RUBY

    assert_match(/\A\[7, 3, \[6, 6\], 2, 2.5\]\nBased on measured P value/, execute!(RbConfig.ruby, "-I#{ROOT}/lib", "-rabprof/benchmark_dsl", "-e", script))
    assert_nothing_left
  end

  private

  def worker(call)
    "ruby --disable-gems #{write("worker#{call.sum}.rb", "require 'abprof'\nputs 'hello'\nABProf::ABWorker.#{call}\nABProf::ABWorker.start\n")}"
  end

  def abprof(name, *arguments, status: 0)
    execute(RbConfig.ruby, File.join(ROOT, "exe", name), *arguments).tap do |run|
      assert_equal status, run.status, run.to_s
      assert_nothing_left
    end
  end
end
