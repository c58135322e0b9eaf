# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # Provides a template's gems: from the app's own bundle if that is enough, and otherwise
    # through the Gemfile overlay.
    class AppBundle
      # @rbs @workshop: AppWorkshop
      # @rbs @template: AppTemplate
      # @rbs @launch: Sandbox::Launch
      # @rbs @gemfile: String?
      # @rbs @overlay: Sandbox::Overlay?

      #: (AppWorkshop, AppTemplate) -> void
      def initialize(workshop, template)
        @workshop = workshop
        @template = template
        @launch = template.launch
        @gemfile = %w[Gemfile gems.rb].find { |name| File.file?(File.join(@launch.dir, name)) }
      end

      #: () -> void
      def install
        found = @template.inquire("Reading the app's bundle", "bundle")
        problem = found["problem"]
        if problem && !@launch.install_gems?
          raise Error.new("The gems of #{@launch.label} are not ready: #{problem}\n",
            code: :gems_missing, remedy: "Run `bundle install` there, with #{@launch.ruby}.")
        end

        warn_of_unused_pins(found.fetch("gems"))
        # Without a Gemfile, a pin makes a bundle, and that has only the gems that it lists.
        missing = @launch.gems
        missing -= found.fetch("gems") if @gemfile || @launch.pins.empty?
        overlay(missing, found) if problem || missing.any? || @launch.pins.any?
      end

      # The variables under which the app in a box finds its gems.
      #
      #: (Sandbox::Box) -> Hash[String, String]
      def env(box)
        gemfile = @gemfile
        @overlay&.env(box) || (gemfile ? {"BUNDLE_GEMFILE" => File.join(box.root, gemfile)} : {})
      end

      private

      #: (Array[String]) -> void
      def warn_of_unused_pins(gems)
        (@launch.pins.keys - gems - @launch.gems).each do |name|
          hint = Spelling.hint(name, gems)[/\ADid you mean.*?\?/]
          text = "#{name} is not among the app's gems. It is added, and nothing may load it."
          text += " #{hint}" if hint
          @workshop.progress.say(text)
          @template.notes << ["gem_unused", text]
        end
      end

      #: (Array[String], Hash[String, untyped]) -> void
      def overlay(missing, found)
        what = [*missing, *@launch.pins.map { |pin| pin.join(" ") }].join(", ")
        what = "the gems of #{@launch.label} for #{@launch.ruby}" if found["problem"]
        @workshop.progress.step("Adding #{what}, outside the app")
        box = @template.box
        channel = Sandbox::Channel.new("#{box.dir}.install")
        confinement = @workshop.confinement.installing(channel, @template.originals)
        pins = Sandbox::NativeExtensions.new(confinement, @launch, "#{box.dir}.gems").pins
        overlay = Sandbox::Overlay.new(@launch, @gemfile, missing, found, pins)
        log = Sandbox::Log.new(File.join(channel.folder, "log"))
        installed = overlay.install(box) do |env, arguments|
          log.mark
          bundle(confinement, channel, env, arguments)
        end
        refusals = Refusals.new(channel.events)
        refusals.check
        unless installed
          message = "Could not install #{what}. " \
            "#{refusals.hint}#{remedy(log.recent)}\n#{log.account}"
          raise Error.new(message, code: :gems_missing, logged_exception: log.exception)
        end

        @overlay = overlay
      end

      # True if Bundler succeeded. Only a check can come from the cache, as it installs nothing.
      #
      #: (Sandbox::Confinement, Sandbox::Channel, Hash[String, String], Array[String]) -> bool
      def bundle(confinement, channel, variables, arguments)
        box = @template.box
        env = @launch.plain_environment.except("PWD", *AppTemplate::SHELL_VARIABLES)
        env = env.merge(AppConfinement.caches, {"TMPDIR" => box.tmp}, variables)
        command = [@launch.ruby.path, *arguments]
        description = [command, env.sort] if arguments == Sandbox::Overlay::CHECK
        log = File.join(channel.folder, "log")
        @template.steps.run(description) do |tracer|
          succeeded = confinement.spawn(tracer + command, env: env, dir: box.root, log: log).wait
          Cache::Steps::Result.new(succeeded, succeeded && channel.events.empty?)
        end
      end

      #: (String) -> String
      def remedy(output)
        failure = output.match(/An error occurred while installing (\S+) \(([^)]+)\)/)
        gem, version = failure&.captures
        unless gem
          missing = output[/^Could not find (gem|compatible) .*(\n\S.*)?/]
          return missing&.tr("\n", " ") || "Bundler's own words follow."
        end

        "#{gem} #{version} does not build. " \
          "To see why, and to check a remedy such as a missing -dev package, " \
          "run: #{@launch.ruby.path} -S gem install #{gem} -v #{version} " \
          "--install-dir \"$(mktemp -d)\""
      end
    end
  end
end
