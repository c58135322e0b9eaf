# frozen_string_literal: true

require "support/end_to_end"

class CompareAppTest < EndToEnd
  def test_a_script_finds_a_slower_variant_and_the_run_can_be_resumed
    rack_app('sleep Float(ENV.fetch("PAUSE")); request.path')
    run = script(<<~RUBY)
      result = Paceline.compare_app("app", vary: {"env.PAUSE" => [0.002, 0.1]}, paths: ["/a"],
        rounds: 6, round_time: 0.2, warmup: 2, out: "run", quiet: true)
      puts JSON.generate(outcome: result.outcome, change: result.change, names: result.names,
        interval: result.interval.minmax, sentence: result.sentence, dir: result.dir)
    RUBY
    found = run.json
    low, high = found["interval"]

    assert_equal ["worse", %w[env.PAUSE=0.002 env.PAUSE=0.1]], found.values_at("outcome", "names")
    assert_operator low, :>, 0
    assert_includes low..high, found["change"]
    assert_match(/env.PAUSE=0.1 .*slower/, found["sentence"])
    assert_path_exists "#{found["dir"]}/report.html"
    assert_empty run.err
    assert_equal 7, paceline("resume", "run", "--rounds", "7", "--format", "json").json["rounds"]
  end

  def test_an_app_that_fails_raises_an_error_without_its_secret
    rack_app(boot: 'raise "bad key #{ENV.fetch("API_TOKEN")}"') # standard:disable Lint/InterpolationCheck
    run = script(<<~RUBY, env: {"API_TOKEN" => "hunter2-hunter2"})
      begin
        Paceline.compare_app("app", vary: {threads: [1, 2]}, out: "run", quiet: true)
      rescue Paceline::Error => error
        puts error.full_message
      end
    RUBY

    assert_includes run.out, "bad key"
    refute_includes run.out, "hunter2"
    assert_equal "failed", JSON.parse(File.read("#{tmp}/run/run.json")).dig("ending", "status")
  end

  private

  def script(code, **options)
    path = write("script.rb", "require \"json\"\nrequire \"paceline\"\n#{code}")
    run = execute(RbConfig.ruby, "-I#{ROOT}/lib", path, **options)
    assert_equal 0, run.status, run.to_s
    assert_nothing_left
    run
  end
end
