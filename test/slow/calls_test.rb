# frozen_string_literal: true

require "support/rails_apps"

# Snippets, jobs and tests as steps, in a real Rails app.
class CallsTest < EndToEnd
  include RailsApps

  SETUP = "setup: bin/rails runner '5.times { User.create!.sessions.create! }'\n"
  JOB = <<~RUBY
    class DigestJob < ActiveJob::Base
      discard_on ArgumentError
      def perform(user, days:) = Note.create!(text: "\#{user.id} in \#{Integer(days)} days")
    end
  RUBY
  SCENARIO = <<~YAML
    scenario:
      data: { user: [3], odd: ['"; exit; "'] }
      actions:
        code:
          - { ruby: '{ id: User.find({{user}}).id + {{user}}, odd: "<{{odd}}>" }', expect: { json: { id: 6, odd: "<{{odd}}>" } } }
          - { ruby: "User.first; User.first; User.connection.query_cache.size", expect: { text: "1" } }
          - { ruby: "[User.connection.query_cache.size, User.limit(1)]", expect: { text: '[0,["User 1"]]' } }
        job:
          - { job: DigestJob, args: ["gid://notes/User/{{user}}", { days: 7 }] }
          - { ruby: Note.last.text, expect: { text: 3 in 7 days } }
        no key:
          - { post: /__paceline/0, json: [1, 2], expect: { status: 404 } }
          - { post: /__paceline/0, json: [1, 2], headers: { X-Paceline-Key: guessed }, expect: { status: 404 } }
        raising: [{ ruby: "1\\nUser.find(99)" }]
        exiting: [{ ruby: exit }]
        discarded: [{ job: DigestJob, args: ["gid://notes/User/1", { days: many }] }]
  YAML
  MINITEST = <<~RUBY
    require "test_helper"
    class UserTest < ActiveSupport::TestCase
      setup { 3.times { User.create!.sessions.create! } && User.all.each { _1.sessions.to_a } }
      test "counts sessions" do
        assert_equal [1, 1, 1], User.all.map { |user| user.sessions.to_a.size }
      end
      test "fails" do
        assert_equal "production", Rails.env
      end
    end
  RUBY
  RSPEC = <<~RUBY
    RSpec.describe User do
      before(:context) { @name = $suite }
      before { sleep 1 }
      context "in a group" do
        it("passes") { raise "no hooks" unless @name == "begun" }
        it("fails") { raise IOError, "as planned" }
      end
    end
  RUBY

  def test_snippets_and_jobs_in_a_scenario
    app = app_with_job(SETUP + SCENARIO)
    run = check(app, "--format", "json", status: 3)
    problems = problems(run)

    assert_equal %w[raising exiting discarded], problems.keys, run.out
    assert_match(/the snippet `1; User.find\(99\)` failed: its line 2 raised ActiveRecord::RecordNotFound/, problems["raising"])
    assert_includes problems["exiting"], "SystemExit"
    assert_match(%r{the job DigestJob failed: it raised ArgumentError.*app/jobs/digest_job.rb:3}, problems["discarded"])
  end

  def test_an_unknown_job_gets_its_name_the_cause_and_the_remedy
    run = check(app_with_job("scenario: { actions: { digest: [{ job: DigestJb }] } }"), status: 3)

    assert_includes run.err, "cannot run the job DigestJb: the app has no such class. Did you mean `DigestJob`?"
  end

  def test_snippets_as_variants_have_counts_and_their_results_are_compared
    leak = "key = PacelineProbe::SETTINGS['call_key']; warn(key); File.write(ENV['JOURNAL'], key + ' ', mode: 'a')"
    run = compare(rails_app(SETUP), "--counts", "--rounds", "2", "--out", "run",
      "--code", "#{leak}; User.all.map(&:sessions)", "--code", "User.preload(:sessions).map(&:sessions).first(4)")

    assert_equal [6, 2], run.variants("metrics", "queries")
    assert_equal %w[changed], run.json["responses"].map { _1["kind"] }
    keys = File.read(journal_path).split.uniq

    assert_operator keys.size, :>=, 2
    refute_stored "#{tmp}/run", *keys
  end

  def test_tests_run_without_their_set_up_on_a_copy_of_the_test_database
    app = app_with_tests
    run = assert_unchanged(app) { check(app, "--test", "test", "--test", "spec", "--format", "json", status: 3) }
    passed = run.json["actions"].find { _1["name"] == "User in a group: passes" }

    assert_equal ["UserTest: fails", "User in a group: fails"], problems(run).keys, run.out
    assert_match(/at line 8: Expected: "production" Actual: "test"/, problems(run).values.first)
    assert_includes problems(run).values.last, "IOError at line 6: as planned"
    assert_operator passed.dig("requests", 0, "ms"), :<, 1000
  end

  def test_cpu_time_and_allocations_are_those_of_a_tests_body
    app = app_with_tests
    write("app/test/sized_test.rb", <<~RUBY)
      require "test_helper"
      class SizedTest < ActiveSupport::TestCase
        size = ENV.fetch("SIZE").to_i
        def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
        setup { (cpu + 0.02 * size).then { |stop| Object.new while cpu < stop } }
        test("allocates") { assert((1000 * size).times { Object.new }) }
      end
    RUBY
    run = compare(app, "--test", "test/sized_test.rb", "--vary", "env.SIZE=1,2", "--warmup", "3", "--round-time", "1s")

    run.variants("metrics").zip([1000, 2000]) do |metrics, objects|
      assert_in_delta objects, metrics["allocations"], 400
      assert_operator metrics["cpu_ms"], :<, metrics["mean_ms"] + 10
    end
  end

  def test_an_audit_sees_only_the_body_of_a_test
    run = paceline("audit", app_with_tests, "--test", "test/user_test.rb:4", "--format", "json")
    loops = run.json["findings"].select { _1["code"] == "n_plus_one" }

    assert_equal [["test/user_test.rb", 5]], loops.map { _1.values_at("file", "line") }
  end

  private

  def problems(run) = run.json["actions"].reject { _1["ok"] }.to_h { [_1["name"], _1["requests"].last["problem"]] }

  def app_with_job(config) = rails_app(config).tap { write("app/app/jobs/digest_job.rb", JOB) }

  # The test database does not exist yet, and the data of `setup:` and of development would fail the tests.
  def app_with_tests
    rails_app(SETUP).tap do |app|
      fill_database("#{app}/storage/development.sqlite3", "development")
      File.write("#{app}/config/database.yml", "test: { adapter: sqlite3, database: storage/test.sqlite3 }\n", mode: "a")
      File.write("#{app}/Gemfile", "gem \"rspec-core\", group: :test\n", mode: "a")
      execute!("bundle", "lock", "--local", env: {"BUNDLE_GEMFILE" => "#{app}/Gemfile"})
      write("app/test/test_helper.rb", "require_relative '../config/environment'\nrequire 'rails/test_help'\n")
      write("app/test/user_test.rb", MINITEST)
      write("app/.rspec", "--require spec_helper\n")
      write("app/spec/spec_helper.rb", "RSpec.configure { _1.before(:suite) { $suite = 'begun' } }\n")
      write("app/spec/user_spec.rb", RSPEC)
    end
  end
end
