# frozen_string_literal: true

require "support/end_to_end"
require "io/console"
require "pty"

class OutputTest < EndToEnd
  SLEEPER = 'sleep ENV.fetch("PAUSE", "0").to_f; "ok"'

  def test_json_holds_the_verdict_and_the_run_folder_holds_the_evidence
    app = rack_app(SLEEPER, boot: 'warn "the app has booted"')
    run = compare(app, "--vary", "env.PAUSE=0,0.1", "--rounds", "6", "--path", "/a", "--out", "run")

    assert_equal [1, 6, "env.PAUSE=0", "#{tmp}/run"], run.json.values_at("format", "rounds", "baseline", "run")
    assert_equal [["env.PAUSE=0.1", "mean_ms", "worse"]], run.primary.map { _1.values_at("variant", "metric", "outcome") }
    assert_operator run.primary.first["low"], :>, 0
    assert_equal [0, 0], run.variants("errors")
    assert_equal 1, run.variants("requests").uniq.size
    assert_equal ["puma", "puma"], run.variants("observed", "server")
    %w[mean_ms p50_ms p95_ms p99_ms max_ms throughput_rps cpu_ms memory_mb startup_s].each do |metric|
      assert run.variants("metrics", metric).all?(&:positive?), metric
    end
    assert_equal %w[1 6], run.err.scan(/^Round (\d) done/).flatten.values_at(0, -1)
    refute_match(/[\r\e]/, run.err)
    assert_run_folder run
  end

  def test_text_answers_on_stdout_and_progress_goes_to_stderr
    run = compare(rack_app(SLEEPER), "--vary", "env.PAUSE=0.1,0", "--rounds", "6", "--format", "text")

    assert_match(/\Aenv.PAUSE=0 is [\d.]+% faster than env.PAUSE=0.1 \(95% interval: [\d.]+% to [\d.]+%\)/, run.out)
    assert_path_exists File.join(tmp, run.out[/^The run is stored in (.paceline\/runs\/.+)$/, 1], "run.json")
    assert_operator run.out.lines.size, :<=, 20
    refute_includes run.out, "Round 1 done"
    refute_includes run.err, "faster"
  end

  def test_markdown_says_that_one_round_decides_nothing
    run = compare(rack_app, "--variant", "old:env.A=1", "--variant", "a|b:env.A=2", "--format", "markdown")

    assert_match(/\A\*\*a\\\|b against old is undecided after 1 round/, run.out)
    assert_match(/^\| --- \| ---: /, run.out)
  end

  def test_a_terminal_gets_one_live_line
    PTY.open do |screen, terminal|
      run = start("compare", *short([rack_app, "--vary", "env.A=1,2", "--rounds", "2"]), err: terminal, env: {"TERM" => "xterm"})
      terminal.close
      shown = read_to_end(screen)

      assert_equal 0, run.status, shown
      assert_match(/\r\e\[KRound 2 \| env.A=2: too early to say \| about .* left \| measuring/, shown)
      assert shown.end_with?("\r\e[K"), "The line is not cleared"
      assert_equal 2, run.json["rounds"]
    end
  end

  def test_a_terminal_gets_colour_and_sees_the_interval_narrow
    PTY.open do |screen, terminal|
      terminal.winsize = [24, 80]
      count = "echo >> #{tmp}/count; echo $((1200 + $(wc -l < #{tmp}/count) % 3 * 10))"
      flags = ["--name", "old", "--name", "new\e[2J", "--extract", "(\\d+)", "--round-time", "1ms", "--rounds", "10"]
      run = start("ab", "echo 1000", count, *flags, out: terminal, err: terminal, env: {"TERM" => "xterm"})
      terminal.close
      shown = read_to_end(screen).force_encoding("UTF-8")
      live, _, result = shown.rpartition("\r\e[K")
      widths = live.scan(/Round \d+ done \| .*? \(\+([\d.]+)% to \+([\d.]+)%\) \[.*?●/).map { |low, high| high.to_f - low.to_f }

      assert_equal 0, run.status, shown
      refute_includes live, "\n"
      refute_includes shown, "\e[2J"
      assert_operator widths.last, :<, widths.first
      assert_match(/\e\[31mworse/, result)
      assert_operator result.gsub(/\e\[[\d;]*m/, "").lines(chomp: true).map(&:size).max, :<=, 80
    end
  end

  def test_a_terminal_gets_no_colour_under_no_color
    PTY.open do |screen, terminal|
      run = start("ab", "true", "sleep 0.01", "--rounds", "4", out: terminal, err: terminal, env: {"TERM" => "xterm", "NO_COLOR" => "1"})
      terminal.close
      shown = read_to_end(screen)

      assert_equal 0, run.status, shown
      assert_includes shown, "The run is stored"
      refute_match(/\e\[[\d;]*m/, shown)
    end
  end

  def test_bench_measures_one_variant_for_three_rounds
    run = paceline("bench", rack_app, "--round-time", "0.1s", "--warmup", "5", "--format", "json")

    assert_equal [3, []], run.json.values_at("rounds", "comparisons")
    assert_equal [0], run.variants("errors")
    assert_match(/takes [\d.]+ ms a request/, run.json["answer"].first)
  end

  def test_check_shows_each_request_and_stores_nothing
    app = rack_app('note request.path; (request.path == "/old") ? [302, {"location" => "/new"}, []] : "<title>Hello</title>"')
    run = check(app, "--path", "/old", "--path", "/other")

    assert_match(%r{ok +GET /old -> 302, .*to /new\n +ok +GET /new -> 200, text/html, 20 bytes, .*"Hello"}, run.out)
    assert_includes run.out, "Every action works."
    assert_equal %w[/old /new /other], journal.flatten
    refute_path_exists "#{tmp}/.paceline"
  end

  private

  def read_to_end(screen)
    shown = +""
    loop { shown << screen.readpartial(4096) }
  rescue Errno::EIO, EOFError
    shown
  end

  def assert_run_folder(run)
    folder = Paceline::Run::Folder.new(run.json["run"])
    assert_equal "done", folder.ending.status
    refute_empty folder.host.to_h
    assert_equal run.json, JSON.parse(Paceline::Report::Formats::Json.render(Paceline::Report::Result.new(folder)))
    assert_includes File.read("#{folder.dir}/rounds/0006/2.log"), "the app has booted"

    timed = folder.rounds.flat_map { |round| Paceline::Load::RequestLog.to_enum(:each, "#{round.dir}/2.requests").to_a }
      .select { |sample| sample.phase == :timed }
    assert_equal run.variants("requests").last, timed.size
    assert_equal [[200, 2]], timed.map { |sample| [sample.status, sample.bytes] }.uniq
    assert_operator timed.map(&:seconds).min, :>=, 0.099
  end
end
