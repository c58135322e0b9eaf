# frozen_string_literal: true

require_relative "end_to_end"

# Audits apps whose source marks each line that is to blame, with `pitfall: NAME`.
module Audits
  LIBRARY = File.join(EndToEnd::ROOT, "test/fixtures/apps/library")

  def audit(*arguments, **options)
    paceline("audit", *arguments, "--warmup", "0", "--round-time", "0.01s", "--format", "json", **options)
  end

  # A copy of the library with a Gemfile.
  def library_on(rails)
    FileUtils.cp_r(LIBRARY, "#{tmp}/library")
    File.dirname(write("library/Gemfile", %(source "https://rubygems.org"\ngem "rails", "#{rails}"\ngem "sqlite3"\n)))
  end

  # A copy of the library with more in its schema, whose /page runs the code.
  def library_with(code, schema: "", rails: nil)
    rails ? library_on(rails) : FileUtils.cp_r(LIBRARY, "#{tmp}/library")
    write("library/app/controllers/pages_controller.rb",
      "class PagesController < ActionController::Base\ndef show\n#{code}head :ok\nend\nend\n")
    write("library/config/routes.rb", %(Rails.application.routes.draw { get "page", to: "pages#show" }\n))
    write("library/db/schema.rb", File.read("#{LIBRARY}/db/schema.rb").sub(/^end\n\z/) { "#{schema}end\n" })
    "#{tmp}/library"
  end

  def assert_finds_on_the_page(app, run)
    marked = marks(app).select { |_, file| file.end_with?("pages_controller.rb") }

    assert_equal marked.sort, places(run).reject { |code, *| code == "settings" }.sort, messages(run)
    refute_includes run.warnings.keys, "audit_incomplete"
  end

  # The name, the file and the line of each mark.
  def marks(app)
    Dir.glob("{app,config}/**/*.{rb,erb,yml}", base: app).flat_map do |file|
      File.readlines("#{app}/#{file}").filter_map.with_index(1) { |text, line| [$1, file, line] if text =~ /# pitfall: (\w+)/ }
    end
  end

  # Whether a JIT is missed depends on the Ruby that runs the tests.
  def places(run)
    run.json.fetch("findings").reject { |finding| finding["message"].start_with?("No JIT") }.map { _1.values_at("code", "file", "line") }
  end

  def messages(run) = run.json.fetch("findings").map { |finding| finding.fetch("message") }.join("\n")

  def assert_finds_the_librarys_pitfalls(run)
    assert_equal marks(LIBRARY).sort, places(run).sort, "#{messages(run)}\n#{run.warnings}"
    refute_includes run.warnings.keys, "audit_incomplete"
    [
      "Book#author is loaded for each of 12 records. Add preload(:author)", "Author#books is counted for each of 5 records",
      "Use pluck(:year)", "Author.life is fetched for 20 records", "Book#author is preloaded for 12 records, and was not used in",
      "requests by one visitor, with no `sign_in`. Check whether another user, setting or record needs it",
      "add_index :books, [:code", "add_index :books, [:year]", "has 2 connections for 3 threads", "at once, with `group`"
    ].each { |words| assert_includes messages(run), words }
  end
end
