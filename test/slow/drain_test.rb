# frozen_string_literal: true

require "support/stores"

class DrainTest < EndToEnd
  include StoreServers

  SYSTEMS = %w[sidekiq solid_queue good_job].freeze
  JOBS = <<~RUBY
    class Chore < ActiveJob::Base
      retry_on KeyError, wait: 0
      discard_on IndexError

      def perform(word)
        note ENV["QUEUE"], word, $$
        sleep 0.01
        raise Object.const_get(ENV.fetch("ERROR")), "no luck" if word == "fragile"
      end
    end
  RUBY

  # Leaves jobs in each system, as a developer's own data has them.
  SETUP = <<~RUBY
    ENV.delete("QUEUE")
    require "./config/environment"
    load "\#{Gem.loaded_specs["solid_queue"].full_gem_path}/lib/generators/solid_queue/install/templates/db/queue_schema.rb"
    migration = File.read("\#{Gem.loaded_specs["good_job"].full_gem_path}/lib/generators/good_job/templates/install/migrations/create_good_jobs.rb.erb")
    eval(migration.sub(/<%=.*%>/, "[7.2]"))
    CreateGoodJobs.migrate(:up)
    #{SYSTEMS}.each do |system|
      Chore.queue_adapter = system
      Chore.perform_later("stale")
      Chore.set(wait: 0.01).perform_later("stale")
    end
  RUBY

  def scenario(job, **actions)
    steps = actions.to_h { |name, weight| [name.to_s, {"weight" => weight, "steps" => [{"job" => job, "args" => [name.to_s]}]}] }
    YAML.dump("scenario" => {"actions" => steps}).delete_prefix("---\n")
  end

  def rails_app(config)
    postgresql.create("shop", "CREATE TABLE orders (id int);")
    files = {
      "app/jobs/chore.rb" => JOBS, "setup.rb" => SETUP,
      "config/recurring.yml" => "tick: {class: Chore, args: [recurring], schedule: every second}",
      "config/environments/production.rb" => <<~RUBY
        Rails.application.config.active_job.queue_adapter = ENV.fetch("QUEUE", "async")
        Rails.application.config.good_job.merge!(execution_mode: :async_all, enable_cron: true) if ENV["QUEUE"]
        Rails.application.config.good_job.cron = {tick: {class: "Chore", args: ["recurring"], cron: "* * * * * *"}}
      RUBY
    }
    databases = {production: postgresql.config.merge("database" => "shop")}
    app = multi_db_app('"ok"', databases:, files:, config: "setup: ruby setup.rb\n#{config}", boot: "#{SYSTEMS}.each { require _1 }")
    File.write("#{app}/config.ru", %(\nrequire "sidekiq"\n), mode: "a")
    app
  end

  def sidekiq_app(code, queue: "default")
    write("app/job.rb", <<~RUBY)
      require "sidekiq"
      class Errand
        include Sidekiq::Job
        sidekiq_options queue: "#{queue}"

        def perform(word) = #{code}
      end
    RUBY
    process = %(processes:\n  jobs: ruby -e 'load Gem.activate_bin_path("sidekiq", "sidekiq")' -- -r ./job.rb -c 2\n)
    rack_app(boot: %(require "sidekiq"\nrequire "./job"), config: process + scenario("Errand", run: 1))
  end

  def test_the_workers_of_each_system_are_sized_drain_only_the_scenarios_jobs_and_tell_of_failures
    app = rails_app(scenario("Chore", sound: 7, fragile: 1))
    errors = %w[RuntimeError KeyError IndexError]
    variants = SYSTEMS.zip(errors).flat_map { |system, error| ["--variant", "#{system}:env.QUEUE=#{system},env.ERROR=#{error}"] }
    flags = %w[--set workers=2 --set threads=2 --users 6 --allow-errors 50% --timeout 5m --at-once 3]
    run = assert_only_read(postgresql, "shop") { compare(app, *variants, *flags) }

    assert_equal SYSTEMS.map { [_1, 2, 2] }, run.variants("observed").map { _1.values_at("server", "workers", "threads") }
    assert_equal SYSTEMS.product(%w[fragile sound]).sort, journal.map { _1.first(2) }.uniq.sort
    # Each system performed the same jobs, once.
    assert_equal 1, journal.group_by(&:first).values.map { |lines| lines.map { _1[1] }.tally }.uniq.size
    run.variants("metrics").each do |metrics|
      assert_operator metrics["mean_ms"], :>, 10
      assert_operator metrics["throughput_rps"], :<, 4 / 0.01
      assert_operator metrics["cpu_ms"], :>, 0
      assert_operator metrics["memory_mb"], :>, 40
    end
    warnings = run.json["warnings"].map { _1["message"] }.join("\n")
    errors.each { |error| assert_includes warnings, "the job Chore raised #{error}: no luck (at app/jobs/chore.rb:8)" }
  end

  def test_an_adapter_without_workers_is_named
    files = {"app/jobs/chore.rb" => JOBS}
    app = multi_db_app('"ok"', databases: {production: {adapter: "sqlite3", database: "db/a.sqlite3"}}, files:, config: scenario("Chore", sound: 1))

    assert_match(/Chore goes to the queue adapter `async`.*leave out --users/m, bench(app, "--users", "2", status: 3).err)
  end

  def test_a_job_that_fails_ends_the_run
    run = bench(sidekiq_app('{}.fetch("colour")'), "--users", "2", status: 3)

    assert_includes run.err, 'the job Errand raised KeyError: key not found: "colour" (at job.rb:6). Mend the job'
  end

  def test_a_job_that_no_worker_takes_names_its_queue
    run = bench(sidekiq_app("nil", queue: "elsewhere"), "--users", "2", "--timeout", "1s", status: 3)

    assert_match(/began the job Errand.*queue `elsewhere`.*config\/sidekiq.yml/m, run.err)
  end

  def test_a_job_that_ends_one_of_several_workers_is_named
    run = bench(sidekiq_app("exit!(9)"), "--users", "2", "--set", "workers=2", status: 3)

    assert_includes run.err, "in the job Errand"
  end
end
