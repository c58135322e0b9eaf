# frozen_string_literal: true

require "support/end_to_end"
require "support/repositories"
require "etc"

# Installs Paceline for a user who is not root, away from the checkout. To save minutes of compiling, that user has
# the gems of bin/setup already, but for one of the forum's, which the demo has to fetch and build.
class InstallationTest < EndToEnd
  include Repositories

  def test_from_the_built_gem
    execute!("gem", "build", "paceline.gemspec", "--output", "#{tmp}/paceline.gem", chdir: ROOT)
    become_user
    execute!("gem", "install", "--local", "--no-document", "paceline.gem")

    assert_works "#{gems}/bin/paceline"
  end

  def test_from_a_gemfile_with_a_git_url
    files = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0").select { File.file?("#{ROOT}/#{_1}") }
    execute!("cp", "--parents", *files, FileUtils.mkdir_p("#{tmp}/clone").first, chdir: ROOT)
    commit("#{tmp}/clone", "v1")
    write("Gemfile", %(source "https://rubygems.org"\ngem "paceline", git: "file://#{tmp}/clone"\n))
    become_user
    execute!("bundle", "install", "--local")

    assert_works "bundle", "exec", "paceline"
  end

  def execute(*command, **options) = super(*command, **@identity.to_h, **options)

  private

  def gems = "#{tmp}/gems"

  def become_user
    FileUtils.mkdir_p(gems)
    execute!("cp", "-a", *%w[gems extensions specifications].map { "#{Bundler.bundle_path}/#{_1}" }, gems)
    FileUtils.rm(Dir.glob("#{gems}/specifications/redcarpet-*"))
    rack_app
    user = Process.uid.zero? ? Etc.getpwnam("nobody") : Etc.getpwuid
    FileUtils.chown_R(user.uid, user.gid, tmp)
    @identity = {uid: user.uid, gid: user.gid}
  end

  def assert_works(*paceline)
    refute_equal "0\n", execute!("id", "-u")
    [["demo"], ["compare", "app", "--vary", "threads=1,2"]].each do |arguments|
      result = JSON.parse(execute!(*paceline, *short(arguments)))

      assert_equal [0, 0], result["variants"].map { _1["errors"] }
      assert_path_exists "#{result["run"]}/report.html"
    end
    refute_empty Dir.glob("#{tmp}/.cache/paceline/gems/*/specifications/redcarpet-*")
    assert_nothing_left
  end

  def environment = super.then { @identity ? _1.except("XDG_CACHE_HOME").merge("HOME" => tmp, "GEM_HOME" => gems, "GEM_PATH" => gems) : _1 }
end
