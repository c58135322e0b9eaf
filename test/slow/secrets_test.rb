# frozen_string_literal: true

require "support/end_to_end"

class SecretsEndToEndTest < EndToEnd
  LEAKS = /jwt=abc|sig=def|me:pw|x7Kq92Lm|b4Zt55Rw|w0rd|swordfish|hunter22|ssn=77/
  CONFIG = <<~YAML
    build: echo --password swordfish
    setup: echo postgres://me:p@w0rd@db/shop hunter22
    processes:
      - sh -c 'echo hunter22; sleep 600' x7Kq92Lm
  YAML

  def test_a_run_holds_no_secret_and_goes_on_only_with_the_same_values
    app = rack_app('warn [env["QUERY_STRING"], ENV["BASIC_AUTH"], ENV["K"]].join(" "); "ok"', config: CONFIG)
    write("app/config/initializers/filters.rb", "Rails.application.config.filter_parameters += [:ssn]")
    run = compare(app, "--path", "/feed?jwt=abc&sig=def&ssn=77", "--vary", "env.K=x7Kq92Lm,b4Zt55Rw",
      "--set", "env.BASIC_AUTH=me:pw", "--out", "run")

    assert_equal ["env.K=[secret]", "env.K=[secret-2]"], run.variants("name")
    assert_includes File.read("#{tmp}/run/rounds/0001/1.log"), "jwt=[secret]&sig=[secret]&ssn=[secret] [secret] [secret]"
    assert_match "a masked value", resume(%w[abc def 77 b4Zt55Rw x7Kq92Lm me:pw], status: 2).err
    resumed = resume(%w[abc def 77 x7Kq92Lm b4Zt55Rw me:pw])

    assert_equal 2, resumed.json["rounds"]
    assert_no_leak(run, resumed)
  end

  def test_commands_merge_only_if_their_masked_values_are_the_same
    runs = [%w[a 1 hunter22], %w[b 2 hunter22], %w[c 3 x7Kq92Lm]].map do |out, seed, key|
      paceline("ab", "true #{key}", "true", "--rounds", "1", "--round-time", "10ms", "--seed", seed, "--out", out)
    end

    assert_equal 2, paceline("report", "a", "b", "--format", "json").json["rounds"]
    assert_match "a masked value", paceline("report", "a", "c", "--format", "json").warnings["unpaired"]
    assert_no_leak(*runs)
  end

  private

  def resume(values, status: 0)
    env = values.each.with_index(1).to_h { |value, place| ["PACELINE_SECRET_#{place}", value] }
    paceline("resume", "run", "--rounds", "2", "--format", "json", env: env, status: status)
  end

  def assert_no_leak(*runs)
    files = Dir.glob("#{tmp}/{run,a,b,c,.paceline}/**/*").select { File.file?(_1) }

    assert_empty files.select { File.binread(_1).match?(LEAKS) }
    runs.each { |run| refute_match LEAKS, run.out + run.err }
  end
end
