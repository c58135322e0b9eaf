# frozen_string_literal: true

require "support/end_to_end"

class FailuresTest < EndToEnd
  def test_an_app_that_does_not_boot_gives_the_cause_without_a_time_out
    app = rack_app(boot: 'raise KeyError, "no such setting"')

    %w[0 1 2].each do |workers|
      run = bench(app, "--set", "workers=#{workers}", status: 3)

      assert_match(/did not boot: (the server exited|a worker could not load)/, run.err)
      assert_includes run.err, "no such setting"
      assert_equal [["error"], "boot_failed"], [run.json.keys, run.json["error"]["code"]]
    end
  end

  def test_a_worker_that_exits_while_it_loads_is_not_started_for_ever
    app = rack_app(boot: 'note "boot"; abort "Set PAYMENT_MODE first"')
    run = start("bench", *short([app, "--set", "workers=1"]))
    Execution.await("the end, or many boots") { !run.running? || journal.size > 100 }

    assert_operator journal.size, :<=, 100
    assert_equal 3, run.status
    assert_match(/did not boot.*Set PAYMENT_MODE first/m, run.err)
  end

  def test_a_failing_request_gives_its_action_url_status_and_exception
    app = rack_app('raise ArgumentError, "no such shelf" if ENV["BROKEN"] == "yes"; "ok"', config: <<~YAML)
      scenario:
        actions:
          browse: { steps: [get: /shelves/3] }
    YAML
    run = compare(app, "--vary", "env.BROKEN=no,yes", status: 3)

    assert_match(%r{env.BROKEN=yes failed in the action `browse`, GET /shelves/3 gave status 500}, run.err)
    assert_match(/ArgumentError.*no such shelf/, run.err)
    assert_equal [0, 1], run.variants("errors")
    assert_empty run.primary
  end

  def test_check_goes_on_after_a_failure
    app = rack_app('(request.path == "/gone") ? [404, {}, []] : "ok"')
    run = check(app, "--path", "/gone", "--path", "/here", status: 3)

    assert_match(%r{FAILED GET /gone -> 404.*ok +GET /here}m, run.out)
    assert_includes run.err, "1 of 2 actions failed"
  end

  def test_a_hung_request_times_out_and_is_counted
    run = bench(rack_app("sleep"), "--timeout", "0.3s", status: 3)

    assert_match(%r{GET / got no answer}, run.err)
    assert_equal [1], run.variants("errors")
  end

  # The thread that gave a connection back finishes while the next one is halfway through its headers.
  def test_pumas_threads_do_not_clear_each_others_answers
    app = rack_app('[200, Dawdling["content-type" => "text/html"], ["ok"]]', boot: <<~RUBY)
      Puma::Reactor.prepend(Module.new { def add(client) = super.tap { sleep 0.02 } })
      class Dawdling < Hash
        def each = super { |*pair| yield(*pair).tap { sleep 0.04 } }
      end
    RUBY
    run = bench(app, "--set", "threads=4", "--round-time", "0.5s")

    assert_equal [0], run.variants("errors")
  end

  def test_allowed_errors_are_counted_and_never_as_fast_requests
    app = rack_app('count.even? ? [503, {}, []] : (sleep 0.03; "ok")')
    run = bench(app, "--allow-errors", "100%", "--round-time", "0.5s")

    assert_operator run.variants("errors").first, :>, 0
    assert_operator run.variants("metrics", "mean_ms").first, :>=, 30
    assert_includes run.warnings.fetch("failed_requests"), "503"
  end

  def test_more_errors_than_allowed_stop_the_run
    run = bench(rack_app("[503, {}, []]"), "--allow-errors", "1%", status: 3)

    assert_match(/\d+ requests to .* failed, the first .*503/, run.err)
    assert_includes run.err, "--allow-errors PCT lets a share pass."
  end

  def test_a_crash_of_the_server_keeps_the_finished_rounds
    boot = 'note "boot"; doomed = File.readlines(ENV["JOURNAL"]).size == 2'
    run = bench(rack_app('Process.kill("KILL", $$) if doomed; "ok"', boot: boot), "--rounds", "3", status: 3)

    assert_includes run.err, "The server was ended by SIGKILL"
    refute_includes run.err, "--allow-errors"
    assert_equal 1, run.json["rounds"]
    assert_includes run.warnings.keys, "stopped_early"
  end

  def test_a_crash_of_a_worker_is_no_allowed_error
    run = bench(rack_app('exit!(1) if count == 2; "ok"'), "--set", "workers=2", "--allow-errors", "100%", status: 3)

    assert_match(/worker.* ended/, run.err)
  end

  def test_a_failing_setup_command_shows_its_output
    run = check(rack_app(config: "setup: echo the seeds are missing; exit 4"), status: 3)

    assert_match(/`setup:` failed.*the seeds are missing/m, run.err)
  end
end
