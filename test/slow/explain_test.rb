# frozen_string_literal: true

require "zlib"
require "support/rails_apps"

class ExplainTest < EndToEnd
  include RailsApps

  # The sleep is long enough to stand out on a loaded machine, so it is left out where nobody looks.
  CONTROLLER = <<~RUBY
    class NotesController < ApplicationController
      def index
        File.write(ENV.fetch("JOURNAL"), "\#{Process.pid} \#{defined?(StackProf) || defined?(Vernier) || "none"}\\n", mode: "a")
        dawdle if ENV["SLOW"] == "1"
        render plain: Note.count
      end

      def dawdle
        3.times { |id| User.where(name: "sesame \#{id}").to_a }
        sleep 1.5 if PacelineProbe.const_defined?(:Profiler) && PacelineProbe::Profiler.running
      end
    end
  RUBY

  def test_a_slower_method_and_its_queries_are_named_and_timed_rounds_load_no_profiler
    app = rails_app("setup: bin/rails db:seed")
    write("app/app/controllers/notes_controller.rb", CONTROLLER)
    run = compare(app, "--path", "/notes", "--vary", "env.SLOW=0,1", "--counts", "--explain-rounds", "6", "--confidence", "50%", "--warmup", "1", "--out", "run")
    found = run.json["explanation"]

    assert_equal ["NotesController#dawdle", "app/controllers/notes_controller.rb", 8], found["methods"].first.values_at("name", "file", "line")
    assert_equal [[9, 3.0]], found["queries"].select { _1["sql"].include?("users") }.map { _1.values_at("line", "change_count") }
    assert_equal "io", found["parts"].max_by { _1["change_ms"] }["name"]
    assert_equal ["none"], journal.group_by(&:first).values.first(4).flatten(1).map(&:last).uniq
    refute_equal "none", journal.last.last
    refute_includes run.out + Dir["#{tmp}/run/profiles/*"].map { Zlib.gunzip(File.binread(_1)) }.join, "sesame"
  end

  def test_too_few_rounds_are_refused_and_a_short_budget_is_kept
    app = rack_app
    assert_includes compare(app, "--vary", "env.A=1,2", "--explain-rounds", "4", status: 2).err, "--explain-rounds 4 is too few"
    run = compare(app, "--vary", "env.A=1,2", "--explain", "--budget", "0.1s")

    assert_equal 0, run.json.dig("explanation", "rounds")
    assert_includes run.warnings["not_explained"], "Raise --budget"
  end

  def test_the_verdict_outlives_a_failure_under_the_profiler
    app = rack_app('(defined?(StackProf) || defined?(Vernier)) ? [500, {}, []] : "ok"')
    run = compare(app, "--variant", "a", "--variant", "b", "--explain")

    assert_equal 1, run.json["rounds"]
    assert_match(/profiling failed.*500/m, run.warnings["not_explained"])
  end
end
