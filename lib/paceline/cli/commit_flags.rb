# frozen_string_literal: true

module Paceline
  module CLI
    # The flags of `history` and `bisect`, which measure one commit against another.
    module CommitFlags
      class << self
        #: (singleton(Thor)) -> void
        def declare(thor)
          thor.option :startup, type: :boolean, desc: "Measure the app's start-up"
          Flags.command(thor)
          Flags.extract(thor)
          Flags.app(thor)
          Flags.settings(thor, Plan::Setting::ALL.map(&:name) - %w[rounds budget at_once])
          Flags.output(thor)
          FleetFlags.cluster(thor)
        end

        # The plan for an app, its start-up or a command.
        #
        #: (String?, Hash[String, untyped]) -> Plan::Experiment
        def read(dir, flags)
          plan = flags["startup"] ? startup(dir, flags) : Plan::AppOrCommand.read(dir, flags)
          stray = plan.variants.fetch(0).knobs.find { |knob| %w[ref dir].include?(knob.name) }
          return plan unless stray

          raise InputError.new("The commits are this command's to choose.", code: :bad_usage,
            remedy: "Do not set `#{stray.name}`.")
        end

        private

        #: (String?, Hash[String, untyped]) -> Plan::Startup
        def startup(dir, flags)
          if flags["command"]
            raise InputError.new("--startup is for an app, and --command for a command.",
              code: :bad_usage, flag: "--startup", remedy: "Give one.")
          end

          Plan::AppOrCommand.check(flags)
          Plan::Startup.new(dir, flags.merge("variant" => ["app"]))
        end
      end
    end
  end
end
