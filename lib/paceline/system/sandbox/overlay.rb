# frozen_string_literal: true

require "fileutils"
require "securerandom"

module Paceline
  module Sandbox
    # Gives an app other gems than its Gemfile lists: more gems, other versions, or the gems for
    # another Ruby or commit.
    # It writes a Gemfile into the app's box that evaluates the app's own. With a copy of the
    # lockfile, every other gem keeps its version. Gems are installed into Paceline's cache, never
    # among the app's.
    class Overlay
      GEMFILE = "Gemfile.paceline"
      BUNDLE = [
        "-e", 'load Gem.activate_bin_path("bundler", "bundle")', "--"
      ].freeze #: Array[String]
      CHECK = [*BUNDLE, "check"].freeze #: Array[String]

      # These would hold the lockfile to the Ruby and the Bundler that made it.
      LOCKED_TOOLS = /^(RUBY VERSION|BUNDLED WITH)\r?\n.*\n?/

      # Bundler's settings that the overlay drops from the app's config, and those that it sets.
      DROPPED_CONFIG = /\ABUNDLE_(PATH|BIN|CLEAN|DISABLE_SHARED_GEMS|GEMFILE)/
      CONFIG = {
        "BUNDLE_PATH__SYSTEM" => "true", "BUNDLE_FROZEN" => "false",
        "BUNDLE_DEPLOYMENT" => "false", "BUNDLE_CLEAN" => "false"
      }.freeze #: Hash[String, String]

      # @rbs @launch: Launch
      # @rbs @gemfile: String?
      # @rbs @missing: Array[String]
      # @rbs @found: Channel::message
      # @rbs @home: String
      # @rbs @pins: Hash[String, String]

      # `found` is what the probe found out about the app's own bundle.
      #
      #: (Launch, String?, Array[String], Channel::message, Hash[String, String]) -> void
      def initialize(launch, gemfile, missing, found, pins)
        @pins = pins
        @launch = launch
        @gemfile = gemfile
        @missing = missing
        @found = found
        @home = File.join(Workspace.cache, "gems", launch.ruby.key)
      end

      # True if the gems were installed. The block runs Bundler with the given variables and
      # arguments, and returns whether that worked.
      #
      #: (Box) { (Hash[String, String], Array[String]) -> bool } -> bool
      def install(box, &bundle)
        write(box)
        File.open(File.join(@home, "install.lock"), "w") do |lock|
          # If all is installed, there is no need to wait for another run's lock.
          next true if bundle.call(bundled(box), CHECK)

          lock.flock(File::LOCK_EX)
          attempts.any? { |arguments| bundle.call(bundled(box), BUNDLE + arguments) }
        end
      end

      # The variables under which the app in a box finds its gems. An app without a
      # Gemfile runs without Bundler, and sees every installed gem.
      #
      #: (Box) -> Hash[String, String]
      def env(box)
        (@gemfile || @launch.pins.any?) ? bundled(box) : bundled(box).slice("GEM_PATH")
      end

      private

      # The first attempt changes the fewest other gems.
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
        folders = [@home] + usable.flat_map { |key| @found.fetch(key) }
        real_folders = folders.map { |dir| File.exist?(dir) ? File.realpath(dir) : dir }
        {
          "BUNDLE_GEMFILE" => File.join(box.root, GEMFILE),
          "BUNDLE_APP_CONFIG" => config_folder(box),
          "GEM_HOME" => @home,
          "GEM_PATH" => real_folders.uniq.join(":")
        }
      end

      #: (Box) -> void
      def write(box)
        FileUtils.mkdir_p([config_folder(box), File.join(@home, "bundler/gems")])
        File.write(File.join(box.root, GEMFILE), gemfile_text)
        copy_lockfile(box) if @gemfile
        write_config(box)
        copy_git_gems unless @launch.other_ruby?
      end

      #: (Box) -> String
      def config_folder(box) = File.join(box.root, ".bundle-paceline")

      #: (Box) -> void
      def copy_lockfile(box)
        lockfile = File.join(box.root, (@gemfile == "gems.rb") ? "gems.locked" : "Gemfile.lock")
        return unless File.file?(lockfile)

        text = File.read(lockfile).gsub(LOCKED_TOOLS, "")
        File.write(File.join(box.root, "#{GEMFILE}.lock"), text)
      end

      # The app may list a wanted gem itself, perhaps in a group that is not installed. That entry
      # is replaced, and the gem is required as the app's entry says.
      # Some Gemfiles add a gem only if it is installed. They must not find Paceline's cache.
      #
      #: () -> String
      def gemfile_text
        wanted = @missing.to_h { |name| [name, ">= 0"] }.merge(@pins)
        <<~RUBY
          def self.ruby(*); end
          def self.require(name)
            homes = Gem::Specification.stubs_for(name).map(&:base_dir).uniq
            return super unless homes == [ENV["GEM_HOME"]]
            raise LoadError, "cannot load such file -- \#{name}"
          end
          #{@gemfile ? "eval_gemfile #{@gemfile.inspect}" : 'source "https://rubygems.org"'}
          #{wanted.to_a.inspect}.each do |name, version|
            own = dependencies.delete(dependencies.find { |found| found.name == name })
            loaded = own && (own.groups & [:default, ENV["RAILS_ENV"].to_sym]).any?
            options = {require: loaded ? own.autorequire || true : false}
            next gem(name, options.merge(path: version)) if version.start_with?("/")
            gem(name, version, options)
          end
        RUBY
      end

      # Bundler's local config wins over the environment and the user's global config. The app's
      # bundle path moves to GEM_PATH, where Bundler reads gems and installs none.
      # Bundler reads the file line by line, and not as YAML. So the lines stay as they are, and
      # the last line for a key wins.
      #
      #: (Box) -> void
      def write_config(box)
        own = TextFile.peek(File.join(box.root, ".bundle/config")).lines(chomp: true)
        lines = own.grep_v(DROPPED_CONFIG) + CONFIG.map { |key, value| %(#{key}: "#{value}") }
        File.write(File.join(config_folder(box), "config"), "#{lines.join("\n")}\n")
      end

      # Bundler looks for gems from git only under GEM_HOME. They are copied and not linked, as an
      # install may check them out again. The rename keeps other runs from seeing half a copy.
      #
      #: () -> void
      def copy_git_gems
        installed = @found["git_gems"] or return
        Dir.glob("*-*", base: installed).each do |name|
          target = File.join(@home, "bundler/gems", name)
          next if File.exist?(target)

          part = File.join(@home, "#{name}.#{SecureRandom.hex(4)}")
          FileUtils.cp_r(File.join(installed, name), part)
          File.rename(part, target)
        rescue Errno::ENOTEMPTY
          FileUtils.rm_rf(part.to_s)
        end
      end
    end
  end
end
