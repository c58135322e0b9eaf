# frozen_string_literal: true

require_relative "end_to_end"

# Sets up the fixture Rails app, test/fixtures/apps/notes, for one test.
module RailsApps
  FORUM = File.join(EndToEnd::ROOT, "examples/forum")
  FORM = <<~YAML
    scenario:
      sign_in:
        - get: /session/new
        - { submit: form, with: { password: open sesame } }
  YAML
  AS = "scenario:\n  sign_in: { as: User.first }\n"
  WRITE = <<~YAML.gsub(/^/, "  ")
    actions:
      write:
        steps:
          - get: /notes
          - { submit: form, with: { text: added } }
  YAML
  # It ends without closing the database, so all that it wrote is still in the write-ahead log.
  FILL = <<~RUBY
    path, text = ARGV
    database = SQLite3::Database.new(path)
    database.execute_batch(<<~SQL)
      PRAGMA journal_mode = WAL;
      CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT);
      CREATE TABLE sessions (id INTEGER PRIMARY KEY, user_id INTEGER);
      CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);
      INSERT INTO users (name) VALUES ('ann');
    SQL
    database.execute("INSERT INTO notes (text) VALUES (?)", [text])
    exit!(true)
  RUBY

  def rails_app(config, name: "app")
    File.join(tmp, name).tap do |app|
      FileUtils.cp_r(File.join(EndToEnd::ROOT, "test/fixtures/apps/notes"), app)
      FileUtils.cp(%W[#{FORUM}/Gemfile #{FORUM}/Gemfile.lock], app)
      share_gems(app)
      write("#{app}/paceline.yml", config)
    end
  end

  # Makes a database with one user and one note.
  def fill_database(path, note)
    FileUtils.mkdir_p(File.dirname(path))
    execute!(RbConfig.ruby, "-rsqlite3", "-e", FILL, path, note)
  end

  # Where the app keeps its production database, its cache and its mail.
  def outside = File.join(tmp, "outside").tap { |dir| FileUtils.mkdir_p(dir) }

  # What each request for the notes found.
  def visits = File.readlines(journal_path).map { |line| JSON.parse(line) }

  private

  def environment = super.merge("OUTSIDE" => outside, "BOOTSNAP_CACHE_DIR" => File.join(EndToEnd::CACHE, "paceline/notes"))
end
