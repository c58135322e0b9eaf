# frozen_string_literal: true

require_relative "end_to_end"

# Makes apps with `rails new` on Ruby 3.4, and keeps them under tmp/ for the next run. That Ruby comes first on the
# PATH, so the apps run on it, while Paceline stays on the Ruby of the tests.
module GeneratedApps
  RUBY = File.join(ENV.fetch("PACELINE_RUBIES", "/opt/rubies"), "3.4/bin")
  HOME = File.join(EndToEnd::ROOT, "tmp/apps")
  RAILS = "~> 8.1.0"
  NO_TOOLS = %w[git ci docker kamal thruster brakeman bundler-audit rubocop test].map { |tool| "--skip-#{tool}" }.freeze

  def before_setup
    super
    skip "There is no Ruby in #{RUBY}; .ci/install installs it" unless File.executable?("#{RUBY}/ruby")
  end

  # The block finishes a new app. A change to the file that holds the block makes the app anew.
  def generated_app(name, *flags, &finish)
    app = File.join(HOME, name)
    recipe = [__FILE__, finish.source_location.first].map { |file| Digest::SHA256.file(file) }.join
    FileUtils.mkdir_p(HOME)
    File.open("#{HOME}/.lock", "w") do |lock|
      lock.flock(File::LOCK_EX)
      next if File.exist?("#{app}.recipe") && File.read("#{app}.recipe") == recipe

      FileUtils.rm_rf([app, "#{app}.recipe"])
      rails_new(app, flags)
      finish.call(app)
      File.write("#{app}.recipe", recipe)
    end
    app
  end

  def rails(app, *arguments) = execute!("#{RUBY}/ruby", "bin/rails", *arguments, chdir: app)

  def bundle(dir, *arguments) = execute!("#{RUBY}/bundle", *arguments, chdir: dir)

  def edit(path, pattern, replacement)
    File.write(path, File.read(path).gsub!(pattern, replacement) || flunk("#{path} has no #{pattern.inspect}"))
  end

  private

  # The generator runs outside Bundler, as the commands that it starts must see the new app's bundle.
  def rails_new(app, flags)
    bundle(File.dirname(write("generator/Gemfile", %(source "https://rubygems.org"\ngem "rails", "#{RAILS}"\n))), "install")
    execute!("#{RUBY}/ruby", "-e", %(load Gem.activate_bin_path("railties", "rails", "#{RAILS}")), "new", app, *NO_TOOLS, *flags)
  end

  def environment = super.except("GEM_PATH", "GEM_HOME").then { |env| env.merge("PATH" => "#{RUBY}:#{env["PATH"]}") }
end
