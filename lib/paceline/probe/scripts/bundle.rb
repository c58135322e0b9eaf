# frozen_string_literal: true

# Reports which gems an app has and where, or what is wrong with its bundle.
found = {"own_path" => Gem.path, "bundle_path" => [], "gems" => []} #: Hash[String, untyped]

if ENV["BUNDLE_GEMFILE"]
  require "bundler"
  found["bundle_path"] = [Bundler.bundle_path.to_s]
  found["git_gems"] = Bundler.install_path.to_s
  begin
    Bundler.setup
    found["gems"] = Gem.loaded_specs.keys
  rescue Bundler::BundlerError, Gem::LoadError => error
    found["problem"] = error.message.strip[0, 600]
    lockfile = Bundler.default_lockfile
    found["gems"] = lockfile.exist? ? lockfile.read.scan(/^    (\S+) \(/).flatten : []
  end
else
  found["gems"] = Gem::Specification.stubs.map(&:name).uniq
end

PacelineProbe.publish("bundle", found)
