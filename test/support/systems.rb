# frozen_string_literal: true

# Runs Paceline as another user, or as on a system that lacks something.
# Each method gives options for `paceline`, `compare`, `bench` and `check`.
module Systems
  NOBODY = 65_534

  # The calls that fail where each thing is missing, as under Docker's own filter.
  CALLS = {namespaces: "unshare", landlock: "landlock_create_ruleset", seccomp: "seccomp"}.freeze
  DENY = <<~RUBY
    include Paceline::Sandbox::Warden
    filter = Filter.new
    ARGV.shift.split(",").each { |name| filter.fail(name.to_sym, Errno::EPERM::Errno) }
    Linux.prctl(:no_new_privileges, 1)
    filter.install(listen: false)
    exec(*ARGV)
  RUBY

  def without(*missing, **options)
    return options if missing.empty?

    calls = CALLS.fetch_values(*missing).join(",")
    code = %w[linux filter].map { |name| "-r#{options.fetch(:root, EndToEnd::ROOT)}/lib/paceline/system/sandbox/warden/#{name}" }
    options.merge(under: [RbConfig.ruby, "--disable-gems", *code, "-e", DENY, calls])
  end

  # Root hands the run, and the folders that are `owned`, to a user without rights.
  def plain_user(*owned)
    home = File.dirname(write("home/.keep"))
    @journal_path = write("home/.cache/paceline/packages/journal")
    env = {"HOME" => home, "XDG_CACHE_HOME" => nil}
    return {env: env} unless Process.uid.zero?

    File.chmod(0o755, tmp)
    FileUtils.chown_R(NOBODY, NOBODY, [home, scratch, *owned])
    user = {uid: NOBODY, gid: NOBODY}
    root = execute("test", "-r", "#{EndToEnd::ROOT}/bin/paceline", **user).status.zero? ? EndToEnd::ROOT : public_copy
    gems = Bundler.bundle_path.to_s.sub(EndToEnd::ROOT, root)
    user.merge(root: root, env: env.merge("GEM_PATH" => gems, "PATH" => "#{RbConfig::CONFIG["bindir"]}:/usr/bin:/bin"))
  end

  private

  def public_copy
    File.dirname(write("paceline/.keep")).tap do |copy|
      execute!("cp", "-R", *%w[.bundle Gemfile Gemfile.lock paceline.gemspec bin exe lib vendor], copy, chdir: EndToEnd::ROOT)
      execute!("chmod", "-R", "a+rX", copy)
    end
  end
end
