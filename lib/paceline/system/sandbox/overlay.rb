# frozen_string_literal: true

require "fileutils"
require "yaml"

module Paceline
  module Sandbox
    # Gives an app other gems than its Gemfile does: more, other versions, or those
    # for another Ruby or commit. In the app's box it writes a Gemfile that
    # evaluates the app's own, beside a copy of the lockfile, so every other gem
    # keeps its version. Gems are installed into Paceline's cache, never among the app's.
    class Overlay
      GEMFILE = "Gemfile.paceline"
      BUNDLE = ["-e", 'load Gem.activate_bin_path("bundler", "bundle")', "--"].freeze #: Array[String]

      # These would hold the lockfile to the Ruby and the Bundler that made it.
      LOCKED_TOOLS = /^(RUBY VERSION|BUNDLED WITH)\r?\n.*\n?/

      # @rbs @launch: Launch
      # @rbs @gemfile: String?
      # @rbs @missing: Array[String]
      # @rbs @found: Hash[String, untyped]
      # @rbs @home: String
      # @rbs @pins: Hash[String, String]

      # `found` is what the probe found out about the app's own bundle.
      #
      #: (Launch, String?, Array[String], Hash[String, untyped], Hash[String, String]) -> void
      def initialize(launch, gemfile, missing, found, pins)
        @pins = pins
        @launch = launch
        @gemfile = gemfile
        @missing = missing
        @found = found
        @home = File.join(Workspace.cache, "gems", launch.ruby.key)
      end

      # The block runs Bundler with the variables and arguments that it is given,
      # and says whether that went well. So does this.
      #
      #: (Box) { (Hash[String, String], Array[String]) -> bool } -> bool
      def install(box, &bundle)
        write(box)
        File.open(File.join(@home, "install.lock"), "w") do |lock|
          # What is installed already needs no lock, and so no wait for another run's install.
          next true if bundle.call(bundled(box), BUNDLE + %w[check])

          lock.flock(File::LOCK_EX)
          attempts.any? { |arguments| bundle.call(bundled(box), BUNDLE + arguments) }
        end
      end

      # The variables under which the app in a box finds its gems. An app without a
      # Gemfile runs without Bundler, and sees every installed gem.
      #
      #: (Box) -> Hash[String, String]
      def env(box) = (@gemfile || @launch.pins.any?) ? bundled(box) : bundled(box).slice("GEM_PATH")

      private

      # From the one that changes the fewest other gems.
      #
      #: () -> Array[Array[String]]
      def attempts
        pinned = @launch.pins.keys & @found.fetch("gems")
        updates = [["update", "--conservative", *pinned], ["update", *pinned]]
        [%w[install --local], %w[install]] + ((pinned.any? && @gemfile) ? updates : [])
      end

      # Another Ruby cannot use the gems that were compiled for the app's.
      #
      #: (Box) -> Hash[String, String]
      def bundled(box)
        usable = @launch.other_ruby? ? %w[own_path] : %w[bundle_path own_path]
        path = [@home] + usable.flat_map { |key| @found.fetch(key) }
        {
          "BUNDLE_GEMFILE" => File.join(box.root, GEMFILE), "BUNDLE_APP_CONFIG" => File.join(box.root, ".bundle-paceline"),
          "GEM_HOME" => @home, "GEM_PATH" => path.map { |dir| File.exist?(dir) ? File.realpath(dir) : dir }.uniq.join(":")
        }
      end

      #: (Box) -> void
      def write(box)
        FileUtils.mkdir_p([File.join(box.root, ".bundle-paceline"), File.join(@home, "bundler/gems")])
        File.write(File.join(box.root, GEMFILE), gemfile_text)
        lockfile = File.join(box.root, (@gemfile == "gems.rb") ? "gems.locked" : "Gemfile.lock")
        File.write(File.join(box.root, "#{GEMFILE}.lock"), File.read(lockfile).gsub(LOCKED_TOOLS, "")) if @gemfile && File.file?(lockfile)
        write_config(box)
        copy_git_gems unless @launch.other_ruby?
      end

      # A gem that the app lists itself, perhaps in a group that is not installed,
      # is listed anew, and is required as the app has it. A Gemfile that takes a
      # gem if it is installed must not find those in Paceline's cache.
      #
      #: () -> String
      def gemfile_text
        wanted = @missing.to_h { |name| [name, ">= 0"] }.merge(@pins)
        <<~RUBY
          def self.ruby(*); end
          def self.require(name)
            homes = Gem::Specification.stubs_for(name).map(&:base_dir).uniq
            (homes == [ENV["GEM_HOME"]]) ? raise(LoadError, "cannot load such file -- \#{name}") : super
          end
          #{@gemfile ? "eval_gemfile #{@gemfile.inspect}" : 'source "https://rubygems.org"'}
          #{wanted.to_a.inspect}.each do |name, version|
            own = dependencies.delete(dependencies.find { |found| found.name == name })
            required = own && (own.groups & [:default, ENV["RAILS_ENV"].to_sym]).any? && (own.autorequire || true)
            options = {require: required || false}
            version.start_with?("/") ? gem(name, options.merge(path: version)) : gem(name, version, options)
          end
        RUBY
      end

      # Bundler's local config wins over the environment and the user's own. The
      # app's bundle path is on GEM_PATH instead, where nothing is installed.
      #
      #: (Box) -> void
      def write_config(box)
        own = File.join(box.root, ".bundle/config")
        YamlLimits.check(TextFile.peek(own), own)
        config = (File.file?(own) && Psych.safe_load_file(own)) || {}
        config = config.reject { |key, _| key.match?(/\ABUNDLE_(PATH|BIN|CLEAN|DISABLE_SHARED_GEMS|GEMFILE)/) }.merge(
          "BUNDLE_PATH__SYSTEM" => "true", "BUNDLE_FROZEN" => "false", "BUNDLE_DEPLOYMENT" => "false", "BUNDLE_CLEAN" => "false"
        )
        File.write(File.join(box.root, ".bundle-paceline/config"), YAML.dump(config))
      end

      # Bundler looks for gems from git only under GEM_HOME. They are copied, as an
      # install may check them out again. Each appears whole or not at all.
      #
      #: () -> void
      def copy_git_gems
        installed = @found["git_gems"] or return
        Dir.glob("*-*", base: installed).each do |name|
          target = File.join(@home, "bundler/gems", name)
          next if File.exist?(target)

          part = File.join(@home, "#{name}.#{Process.pid}")
          FileUtils.cp_r(File.join(installed, name), part)
          File.rename(part, target)
        rescue Errno::ENOTEMPTY
          FileUtils.rm_rf(part.to_s)
        end
      end
    end
  end
end
