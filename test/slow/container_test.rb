# frozen_string_literal: true

require "support/repositories"
require "support/stores"

# Imitates `docker compose run`, which needs a container engine. Paceline runs as root on
# another user's checkout, without namespaces or a compiler, on a Ruby that has only the app's
# gems. The database is on the host `db`, and is newer than pg_dump.
class ContainerTest < EndToEnd
  include Repositories
  include StoreServers

  COMPILERS = /(\A|-)(cc|gcc|g\+\+|c\+\+|clang|make|gmake|ld)(-[\d.]+)?\z/
  COMPARE = %w[compare --vary ref=v1,.].freeze

  def setup
    skip "Only root can hand a checkout to another user" unless Process.uid.zero?
  end

  def test_one_command_compares_two_refs
    app = checkout
    before = [newest_postgresql.databases, newest_postgresql.dump("shop")]
    run = assert_unchanged(app) { standalone(app, *short(COMPARE), "--out", "#{tmp}/run") }

    assert_equal 0, run.status, run.to_s
    assert_equal [[0, 0], [%w[new 1], %w[old 1]]], [run.variants("errors"), journal.uniq.sort]
    assert_includes run.warnings.fetch("database_relay"), "PostgreSQL at db"
    assert_match(/Installing .*vega/, run.err)
    assert_equal before, [newest_postgresql.databases, newest_postgresql.dump("shop")]
    assert_nothing_left
    assert_distrust_outside_a_container(app)
  end

  private

  def assert_distrust_outside_a_container(app)
    return if Paceline::Host::Container.inside?

    run = standalone(app, *COMPARE, env: {"container" => nil})
    assert_includes run.tap(&:status).err, "safe.directory"

    trusted = {"GIT_CONFIG_COUNT" => "1", "GIT_CONFIG_KEY_0" => "safe.directory", "GIT_CONFIG_VALUE_0" => app}
    run = standalone(app, *COMPARE, "--out", "#{tmp}/refused", env: trusted.merge("container" => nil))
    assert_includes run.tap(&:status).err, "allow_hosts: [db]"
  end

  def journal_path = "#{tmp}/cache/paceline/packages/journal"

  def checkout
    newest_postgresql.create("shop", "CREATE TABLE notes (id serial); INSERT INTO notes DEFAULT VALUES;")
    development = newest_postgresql.config.merge("host" => "db", "database" => "shop")
    files = {
      "compose.yaml" => "services: { web: { build: . }, db: { image: 'postgres:18' } }",
      "Gemfile" => %w[railties activerecord activejob puma pg].map { "gem '#{_1}'\n" }.join,
      "version" => "old"
    }
    code = 'note File.read("version"), ActiveRecord::Base.connection.select_value("SELECT count(*) FROM notes")'
    databases = {development:, production: development.merge("username" => "absent")}
    app = multi_db_app(code, databases:, files:, boot: 'require "bundler/setup"')
    execute!("bundle", "lock", "--local", chdir: app)
    commit(app, "v1")
    write("app/version", "new")
    FileUtils.chown_R(Systems::NOBODY, Systems::NOBODY, app)
    app
  end

  # The host's name exists only in a mount namespace of the test's own.
  def standalone(app, *arguments, env: {})
    hosts = write("hosts", "127.0.0.1 localhost db\n")
    network = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', hosts]
    image = {
      "container" => "docker", "PATH" => programs, "GEM_HOME" => gems(app), "GEM_PATH" => gems(app),
      "XDG_CACHE_HOME" => "#{tmp}/cache", "JOURNAL" => journal_path
    }
    command = [*network, *without(:namespaces).fetch(:under), "#{ROOT}/bin/standalone"]
    execute(*command, *arguments, env: image.merge(env), chdir: app).tap(&:status)
  end

  def programs
    @programs ||= FileUtils.mkdir("#{tmp}/bin").first.tap do |folder|
      paths = Dir.glob("{#{RbConfig::CONFIG["bindir"]},/usr/bin}/*").uniq { File.basename(_1) }
      FileUtils.ln_s(paths.reject { File.basename(_1).match?(COMPILERS) }, folder)
    end
  end

  def gems(app)
    @gems ||= "#{tmp}/gems".tap do |home|
      locked = Bundler::LockfileParser.new(File.read("#{app}/Gemfile.lock")).specs
      names = locked.map { "#{_1.name}-#{_1.version}" }.join(",")
      pattern = "{gems,specifications,extensions/*/*}/{#{names}}{,-x86*,-aarch*,.gemspec}"
      Dir.glob(pattern, base: Bundler.bundle_path.to_s).each do |path|
        FileUtils.mkdir_p(File.dirname("#{home}/#{path}"))
        FileUtils.cp_r("#{Bundler.bundle_path}/#{path}", "#{home}/#{path}")
      end
    end
  end
end
