# frozen_string_literal: true

require "support/rails_apps"
require "support/repositories"

class DiffTest < EndToEnd
  include RailsApps
  include Repositories

  CONTROLLER = "app/app/controllers/notes_controller.rb"
  PATIENCE = 240
  PATHS = %w[--path /notes --path /session/new].freeze

  def setup
    @app = rails_app("setup: bin/rails db:seed")
    write("app/app/views/notes/_row.html.erb", "<p>row</p>\n")
    save("")
    commit(@app, "first")
    git(@app, "branch", "--move", "main")
  end

  def test_a_watch_follows_each_save_and_outlives_a_syntax_error
    routes = File.read("#{@app}/config/routes.rb")
    run = start("diff", "--watch", "--app", @app, *PATHS, "--out", "runs")
    answer(run, "no change in the counts or responses of 2 endpoints")

    save("def")
    answer(run, "SyntaxError (app/controllers/notes_controller.rb")
    write("app/config/routes.rb", "def\n#{routes}")
    Execution.await("the failed boot", patience: PATIENCE) { run.err.match?(/head did not boot.*routes.rb/m) }
    write("app/config/routes.rb", routes)
    save('3.times { |id| User.where(name: "sesame #{id}").to_a }; @rows = 2') # standard:disable Lint/InterpolationCheck
    answer(run, "response changed")
    run.signal("INT")

    assert_equal 130, run.status
    assert_match(%r{GET /notes +queries 1 → 4 .*partials 1 → 2 .*response changed}, run.out)
    assert_match(%r{new: 3 × SELECT ... FROM users WHERE .* app/controllers/notes_controller.rb:4}, run.out)
    assert_includes run.out, "status 200 → 500"
    refute_includes run.out, "/session/new"
    refute_stored "#{tmp}/runs", "sesame 1"
    assert_nothing_left
  end

  def test_a_watch_prepares_again_for_a_file_that_setup_reads
    app = rack_app('File.read("made.txt")', config: "setup: cp words.txt made.txt\n", name: "rack")
    write("rack/words.txt", "old")
    commit(app, "first")
    run = start("diff", "HEAD", "--watch", "--app", app)
    answer(run, "no change")
    write("rack/config.ru", File.read("#{app}/config.ru").sub('File.read("made.txt")', 'File.read("made.txt").upcase'))
    write("rack/words.txt", "fresh")
    answer(run, "- text: fresh\n    + text: FRESH")
    Execution.await("the mark", patience: PATIENCE) { run.err.include?("This save changed: GET /.") }
    run.signal("INT")

    assert_equal 130, run.status
    assert_nothing_left
  end

  def test_a_comparison_begins_with_the_counts_and_has_queries_as_a_metric
    save("User.limit(5).to_a; User.count")
    run = paceline("compare", *short([@app, "--vary", "ref=main,.", *PATHS]))
    endpoints = run.json.dig("counts", 0, "endpoints")

    assert_match(%r{GET /notes +queries 1 → 3 +rows 1 → 3.*Round 1}m, run.err)
    assert_equal [true, false], endpoints.map { _1["changed"] }
    assert_equal [0.5, 1.5], run.variants("metrics", "queries")
  end

  def test_a_comparison_spends_its_requests_on_the_action_that_runs_changed_code
    save("@unseen = true")
    others = (1..4).flat_map { ["--path", "/session/new?#{_1}"] }
    run = compare(@app, "--vary", "ref=main,.", "--counts", "--path", "/notes", *others, "--out", "run")

    refute run.json.dig("counts", 0, "changed")
    assert_equal [0.3333, 0.1667], JSON.parse(File.read("#{tmp}/run/run.json"))["shares"].values.uniq
    assert_equal ["GET /notes"], paceline("report", "run", "--format", "csv").out.lines.grep(/,extra,/).map { _1.split(",")[2] }.uniq
  end

  def test_bad_input_is_refused_before_anything_boots
    assert_includes paceline("diff", "mian", "--app", @app, status: 2).err, "has no ref `mian`"
    git(@app, "branch", "--move", "other")

    assert_includes paceline("diff", "--watch", "--app", @app, status: 2).err, "paceline diff HEAD"
  end

  private

  def answer(run, text) = Execution.await(text, patience: PATIENCE) { run.out.include?(text) }

  def save(line)
    write(CONTROLLER, <<~RUBY)
      class NotesController < ApplicationController
        def index
          Note.count
          #{line}
          render inline: "<%= render partial: 'notes/row', collection: 1..(@rows || 1) %>\#{Time.now} \#{Process.pid} \#{rand(99)}"
        end
      end
    RUBY
  end
end
