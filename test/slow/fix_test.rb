# frozen_string_literal: true

require "support/audits"
require "support/stores"

class FixTest < EndToEnd
  include Audits
  include StoreServers

  CONTROLLER = "app/controllers/books_controller.rb"
  QUICK = %w[--warmup 1 --round-time 0.01s --budget 1h --format json].freeze

  def test_it_writes_patches_that_keep_the_pages_and_the_writes
    config = scenario(%w[authors counts by_code looped writes], "audit: {ignore: [settings]}")
    run = assert_unchanged(LIBRARY) { paceline("fix", LIBRARY, "--config", config, "--rounds", "1", "--out", "run", *QUICK) }
    tried = run.json.fetch("rejected")

    # One round proves nothing, so each patch gets as far as the timing.
    assert_equal ["undecided"], tried.map { _1["cause"] }.uniq, tried
    assert_equal %w[missing_index n_plus_one repeated_render unbatched_writes], tried.flat_map { _1["codes"] }.uniq.sort
    assert_equal ["A preload alone cannot answer this query."], run.json["advice"].map { _1["reason"] }
    FileUtils.cp_r(LIBRARY, "#{tmp}/copy")
    # The two transactions are on neighbouring lines, so only one of them goes with the others.
    tried.uniq { _1["codes"] }.each { execute!("git", "apply", _1["patch"], chdir: "#{tmp}/copy") }

    assert_includes File.read("#{tmp}/copy/#{CONTROLLER}"), "some_books.preload(:author).map"
  end

  def test_an_index_is_concurrent_on_postgresql
    FileUtils.cp_r(LIBRARY, "#{tmp}/library")
    postgresql.create("library")
    write("library/config/database.yml", YAML.dump("production" => postgresql.config.merge("database" => "library")))

    assert_match(/disable_ddl_transaction!.*algorithm: :concurrently/m, timed_index("#{tmp}/library"))
  end

  def test_it_writes_an_index_on_mysql_and_the_settings_that_tune_has_found
    FileUtils.cp_r(LIBRARY, "#{tmp}/library")
    mariadb.create("library")
    write("library/config/database.yml", YAML.dump("production" => mariadb.config.merge("database" => "library")))
    write("library/config/puma.rb", "threads 1, 1\n")
    config = scenario(%w[by_code], "audit: {ignore: [settings]}")
    tuned = "#{ROOT}/test/fixtures/runs/format-1/tune"
    tried = paceline("fix", "#{tmp}/library", "--config", config, "--tuned", tuned, "--rounds", "1", *QUICK).json.fetch("rejected")

    assert_equal %w[undecided undecided], tried.map { _1["cause"] }, tried
    assert_match(/^-threads 1, 1\n\+threads 2, 2$.*add_index :books, \[:code, :lent\]$/m, tried.map { File.read(_1["patch"]) }.join)
  end

  def test_a_patch_in_the_place_of_the_app_is_pointed_to_its_flag
    run = paceline("fix", write("mine.patch", ""), status: 2)

    assert_match(/mine\.patch is a file.*--patch/m, run.err)
  end

  def test_an_index_is_written_for_the_apps_own_database_and_not_for_a_knobs
    refute_includes timed_index(LIBRARY, "--set", "database=#{postgresql.url}"), "concurrently"
  end

  def test_a_patch_that_writes_something_else_is_rejected
    patches = {
      "values" => ["year: book.year + 1", "year: book.year + 2"],
      "rollback" => [/books.each { .book. book.update_column.*?}/, 'Book.transaction { \0; raise ActiveRecord::Rollback }']
    }.flat_map { |name, (old, new)| ["--patch", patch(name, LIBRARY, CONTROLLER) { _1.sub(old, new) }] }
    run = paceline("fix", LIBRARY, "--config", scenario(%w[writes]), *patches, *QUICK)

    assert_equal %w[changes_writes changes_writes], run.json["rejected"].map { _1["cause"] }
    assert_match(/other values in UPDATE books.*0 → 1 × ROLLBACK/, run.json["rejected"].map { _1["reason"] }.join)
  end

  def test_only_the_patches_that_are_faster_with_the_same_pages_are_applied
    app = rack_app(<<~'RUBY', boot: "def slow = sleep(0.06)#{"\n" * 8}")
      (request.path == "/a") ? sleep(0.05) : slow
      "<p>#{Random.new.rand(99)} views</p><b>all</b>"
    RUBY
    patches = {
      "a" => ["sleep(0.05)", "sleep(0.02)"], "b" => ["sleep(0.06)", "sleep(0.005)"],
      "cheat" => [/sleep\(0.05\)(.*)all/m, '0\1some'], "idle" => ["count = 0", "count = 1"],
      "broken" => ["count = 0", "raise 'no'"]
    }.flat_map { |name, (old, new)| ["--patch", patch(name, app, "config.ru") { _1.sub(old, new) }] }
    run = paceline("fix", app, *patches, *%w[--path /a --path /b --apply --margin 20% --out run --warmup 4 --round-time 0.3s --format json])
    fixes, rejected, combined = run.json.values_at("fixes", "rejected", "combined")

    assert_equal [["b.patch", "#{tmp}/run/fixes/1.patch", "better"], ["a.patch", "#{tmp}/run/fixes/2.patch", "better"]],
      fixes.map { _1.values_at("title", "patch", "outcome") }, rejected
    assert_match(/\Achanges_response (no_difference|undecided) failed\z/, rejected.map { _1["cause"] }.join(" "))
    assert_equal [true, true], [combined["confirmed"], run.json["applied"]]
    assert_match(/sleep\(0.005\).*sleep\(0.02\).*all/m, File.read("#{app}/config.ru"))
  end

  def test_a_job_that_goes_straight_to_sidekiq_is_an_effect
    output = execute!(RbConfig.ruby, "-I#{ROOT}/lib/paceline/probe/paceline_probe", "-e", <<~RUBY)
      module PacelineProbe; module Worker; AT_START = []; QUESTIONS = {}; end; end
      %w[hooks effects sidekiq].each { |name| require name }
      closed = ConnectionPool.new { raise IOError }
      begin
        Sidekiq::Client.new(pool: closed).push("class" => "Export", "args" => [7])
      rescue IOError
        p PacelineProbe::Effects.answer["effects"]
      end
    RUBY

    assert_equal %([["the job Export", ["default", "", "7", ""]]]\n), output
  end

  private

  # The patch for the one missing index, which must have got as far as the timing.
  def timed_index(app, *flags)
    config = scenario(%w[by_code], "audit: {ignore: [settings]}")
    tried = paceline("fix", app, "--config", config, "--rounds", "1", *flags, *QUICK).json.fetch("rejected")

    assert_equal [[["missing_index"], "undecided"]], tried.map { _1.values_at("codes", "cause") }, tried
    File.read(tried.first["patch"])
  end

  def scenario(pages, more = "")
    actions = pages.map { "    #{_1}: {steps: [get: /#{_1}]}\n" }.join
    write("fix.yml", "setup: ruby db/fill.rb\n#{more}\nscenario:\n  actions:\n#{actions}")
  end

  def patch(name, app, file)
    text = File.read("#{app}/#{file}")
    edit = Paceline::Fix::Source.new(file, text).replace(0, text.bytesize, yield(text))
    write("#{name}.patch", Paceline::Fix::UnifiedDiff.of([edit]))
  end
end
