# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # Gets a template its gems: the app's own bundle where that will do, and
    # otherwise the overlay.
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
        if problem && !@launch.foreign?
          raise Error, "The gems of #{@launch.label} are not ready: #{problem}\nRun `bundle install` there, with #{@launch.ruby}."
        end

        mention_strangers(found.fetch("gems"))
        # Without a Gemfile, a pin makes a bundle, and that has only the gems that it lists.
        missing = (@gemfile || @launch.pins.empty?) ? @launch.gems - found.fetch("gems") : @launch.gems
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
      def mention_strangers(gems)
        (@launch.pins.keys - gems - @launch.gems).each do |name|
          text = "#{name} is not among the app's gems. It is added, and nothing may load it. #{Spelling.hint(name, gems)[/\ADid you mean.*?\?/]}".strip
          @workshop.progress.say(text)
          @template.notes << ["gem_unused", text]
        end
      end

      #: (Array[String], Hash[String, untyped]) -> void
      def overlay(missing, found)
        what = found["problem"] ? "the gems of #{@launch.label} for #{@launch.ruby}" : [*missing, *@launch.pins.map { |pin| pin.join(" ") }].join(", ")
        @workshop.progress.step("Adding #{what}, outside the app")
        box = @template.box
        channel = Sandbox::Channel.new("#{box.dir}.install")
        confinement = @workshop.confinement.installing(channel)
        pins = Sandbox::Extensions.new(confinement, @launch, "#{box.dir}.gems").pins
        overlay = Sandbox::Overlay.new(@launch, @gemfile, missing, found, pins)
        log = Sandbox::Log.new(File.join(channel.folder, "log"))
        installed = overlay.install(box) do |env, arguments|
          log.mark
          env = @launch.plain_environment.merge(AppConfinement.caches, {"TMPDIR" => box.tmp}, env)
          confinement.spawn([@launch.ruby.path, *arguments], env: env, dir: box.root, log: log.path).wait
        end
        hint = Refusals.new(channel.events).hint
        raise Error, "Could not install #{what}. #{hint}#{remedy(log.recent)}\n#{log.account}" unless installed

        @overlay = overlay
      end

      #: (String) -> String
      def remedy(output)
        gem, version = output.match(/An error occurred while installing (\S+) \(([^)]+)\)/)&.captures
        return output[/^Could not find (gem|compatible) .*(\n\S.*)?/]&.tr("\n", " ") || "Bundler's own words follow." unless gem

        "#{gem} #{version} does not build. To see why, and to check a remedy such as a missing -dev package, " \
          "run: #{@launch.ruby.path} -S gem install #{gem} -v #{version} --install-dir \"$(mktemp -d)\""
      end
    end
  end
end
