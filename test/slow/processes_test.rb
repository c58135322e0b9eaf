# frozen_string_literal: true

require "support/stores"

class ProcessesTest < EndToEnd
  include StoreServers

  SIDES = %w[--vary env.SIDE=a,b].freeze
  SIDEKIQ = %(processes:\n  jobs: ruby -e 'load Gem.activate_bin_path("sidekiq", "sidekiq")' -- -r ./job.rb -c 2)

  # The job sleeps first, so that its worker looks idle while it is not done.
  def sidekiq_app(queue = "default")
    write("app/job.rb", <<~RUBY)
      require "sidekiq"
      class Chore
        include Sidekiq::Job
        sidekiq_options queue: "#{queue}"

        def perform
          sleep 0.02
          stop = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) + (ENV["SIDE"] == "b" ? 0.03 : 0)
          nil while Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) < stop
          File.write(ENV.fetch("JOURNAL"), "\#{ENV["SIDE"]} job\\n", mode: "a")
        end
      end
    RUBY
    rack_app('note ENV["SIDE"], "request"; Chore.perform_async; "ok"', boot: %(require "sidekiq"\nrequire "./job"), config: SIDEKIQ)
  end

  def assert_each_job_ends_in_its_requests_turn
    assert_equal %w[a b], journal.map(&:first).uniq.sort
    journal.each_slice(2) { |request, job| assert_equal [[request.first, "request"], [request.first, "job"]], [request, job] }
  end

  def test_sidekiq_works_in_its_variants_turn_and_counts_toward_its_cpu_and_memory
    run = compare(sidekiq_app, *SIDES)
    alone = bench(rack_app(boot: 'require "sidekiq"', name: "alone"))

    assert_each_job_ends_in_its_requests_turn
    assert_operator run.variants("metrics", "cpu_ms").last, :>, 30
    assert_operator run.variants("metrics", "memory_mb").first, :>, alone.variants("metrics", "memory_mb").first + 8
  end

  def test_solid_queue_polls_and_still_works_in_its_variants_turn
    gem = Dir.glob("#{Bundler.bundle_path}/gems/solid_queue-*").max
    sqlite = {adapter: "sqlite3", timeout: 60_000}
    databases = {production: %w[primary queue].to_h { |name| [name, sqlite.merge(database: "db/#{name}.sqlite3")] }}
    files = {
      "db/queue_schema.rb" => File.read("#{gem}/lib/generators/solid_queue/install/templates/db/queue_schema.rb"),
      "config/environments/production.rb" => <<~RUBY,
        Rails.application.config.active_job.queue_adapter = :solid_queue
        Rails.application.config.solid_queue.connects_to = {database: {writing: :queue}}
      RUBY
      "app/jobs/chore.rb" => 'class Chore < ActiveJob::Base; def perform = note(ENV["SIDE"], "job"); end',
      "jobs.rb" => 'require "./config/environment"; require "solid_queue/cli"; SolidQueue::Cli.start([])'
    }
    code = 'note ENV["SIDE"], "request"; Chore.perform_later; "ok"'
    app = multi_db_app(code, databases:, files:, boot: 'require "solid_queue"', config: "processes: [ruby jobs.rb]")
    run = compare(app, *SIDES, "--timeout", "5m")

    assert_each_job_ends_in_its_requests_turn
    refute_includes run.warnings, "jobs_unfinished"
  end

  def test_jobs_that_no_process_runs_are_reported
    assert_includes bench(sidekiq_app("elsewhere"), "--timeout", "10s").warnings.fetch("jobs_unfinished"), "Chore"
  end

  def test_a_process_that_ends_fails_the_run
    run = bench(rack_app(config: "processes:\n  jobs: echo no queue here; exit 7"), status: 3)

    assert_match(/`jobs` exited with status 7.*no queue here/m, run.err)
  end
end
