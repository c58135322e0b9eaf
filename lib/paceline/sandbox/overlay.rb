# frozen_string_literal: true

require "fileutils"
require "yaml"

module Paceline
  module Sandbox
    # Brings gems into an app that its Gemfile does not have. In the app's box it
    # writes a Gemfile that evaluates the app's own and adds them, beside a copy of
    # the lockfile, so every other gem keeps its version. They are installed into
    # Paceline's cache, never among the app's gems.
    class Overlay
      GEMFILE = "Gemfile.paceline"
      BUNDLE = ["-e", 'load Gem.activate_bin_path("bundler", "bundle")', "--"].freeze #: Array[String]

      # @rbs @gems: Array[String]
      # @rbs @survey: Hash[String, untyped]
      # @rbs @gemfile: String?
      # @rbs @home: String

      # The name of an app's own Gemfile, if it has one.
      #
      #: (String) -> String?
      def self.gemfile(dir) = %w[Gemfile gems.rb].find { |name| File.file?(File.join(dir, name)) }

      #: (Array[String], Hash[String, untyped], String?, Ruby) -> void
      def initialize(wanted, survey, gemfile, ruby)
        @gems = wanted - survey.fetch("gems")
        @survey = survey
        @gemfile = gemfile
        @home = File.join(Workspace.cache, "gems", ruby.key)
      end

      # The block runs Bundler with the variables and arguments that it is given,
      # and says whether that went well. So does this.
      #
      #: (Box) { (Hash[String, String], Array[String]) -> bool } -> bool
      def install(box, &bundle)
        return true if @gems.empty?

        write(box)
        File.open(File.join(@home, "install.lock"), "w") do |lock|
          lock.flock(File::LOCK_EX)
          [%w[install --local], %w[install]].any? { |arguments| bundle.call(bundled(box), BUNDLE + arguments) }
        end
      end

      # The variables under which the app in a box finds its gems. An app without a
      # Gemfile runs without Bundler, and sees every installed gem.
      #
      #: (Box) -> Hash[String, String]
      def env(box)
        gemfile = @gemfile
        return gemfile ? {"BUNDLE_GEMFILE" => File.join(box.root, gemfile)} : {} if @gems.empty?

        gemfile ? bundled(box) : bundled(box).slice("GEM_PATH")
      end

      #: () -> String
      def to_s = @gems.join(" and ")

      private

      #: (Box) -> Hash[String, String]
      def bundled(box)
        {
          "BUNDLE_GEMFILE" => File.join(box.root, GEMFILE), "BUNDLE_APP_CONFIG" => File.join(box.root, ".bundle-paceline"),
          "GEM_HOME" => @home, "GEM_PATH" => [@home, *@survey.fetch("gem_path")].join(":")
        }
      end

      #: (Box) -> void
      def write(box)
        base = @gemfile ? "eval_gemfile #{@gemfile.inspect}" : 'source "https://rubygems.org"'
        # The app may list the gem in a group that is not installed.
        additions = @gems.map do |name|
          "dependencies.reject! { |found| found.name == #{name.inspect} }\ngem #{name.inspect}, require: false"
        end
        File.write(File.join(box.root, GEMFILE), [base, *additions, ""].join("\n"))
        lockfile = File.join(box.root, (@gemfile == "gems.rb") ? "gems.locked" : "Gemfile.lock")
        FileUtils.cp(lockfile, File.join(box.root, "#{GEMFILE}.lock")) if @gemfile && File.file?(lockfile)
        write_config(box)
        link_git_gems
      end

      # Bundler's local config wins over the environment and the user's own. The
      # app's bundle path is on GEM_PATH instead, where nothing is installed.
      #
      #: (Box) -> void
      def write_config(box)
        own = File.join(box.root, ".bundle/config")
        config = (File.file?(own) && Psych.safe_load_file(own)) || {}
        config = config.reject { |key, _| key.match?(/\ABUNDLE_(PATH|BIN|CLEAN|DISABLE_SHARED_GEMS|GEMFILE)/) }.merge(
          "BUNDLE_PATH__SYSTEM" => "true", "BUNDLE_FROZEN" => "false", "BUNDLE_DEPLOYMENT" => "false", "BUNDLE_CLEAN" => "false"
        )
        FileUtils.mkdir_p([File.join(box.root, ".bundle-paceline"), File.join(@home, "bundler/gems")])
        File.write(File.join(box.root, ".bundle-paceline/config"), YAML.dump(config))
      end

      # Bundler looks for gems from git only under GEM_HOME. They are copied, as an
      # install may check them out again.
      #
      #: () -> void
      def link_git_gems
        installed = @survey["git_gems"] or return
        Dir.glob("*-*", base: installed).each do |name|
          target = File.join(@home, "bundler/gems", name)
          FileUtils.cp_r(File.join(installed, name), target) unless File.exist?(target)
        end
      end
    end
  end
end
