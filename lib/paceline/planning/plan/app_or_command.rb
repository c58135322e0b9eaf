# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the plan of a command that measures an app, or a shell command if --command is given.
    module AppOrCommand
      COMMAND_FLAGS = %w[build extract higher_is_better].freeze #: Array[String]

      class << self
        # With `single`, the plan has one variant, whatever the config file varies.
        #
        #: (String?, Hash[String, untyped], ?single: bool) -> Experiment
        def read(dir, flags, single: true)
          check(flags)
          return Experiment.new(dir, flags, single: single) unless flags["command"]

          Commands.new([flags.fetch("command")], flags, dir: dir, single: single)
        end

        # A flag for the other kind of subject would be ignored, and the wrong thing be judged.
        #
        #: (Hash[String, untyped]) -> void
        def check(flags)
          work = CallFlags::WORK.find { |flag| flags[flag] }
          if work && flags["command"]
            raise InputError.new("--#{work} is for an app, and --command for a command.",
              code: :bad_usage, flag: "--#{work}", remedy: "Give one.")
          end

          stray = COMMAND_FLAGS.find { |flag| flags[flag] }
          return if stray.nil? || flags["command"]

          remedy = (stray == "build") ? "put `build:` into paceline.yml" : "choose with --metric"
          raise InputError.new("--#{stray.tr("_", "-")} goes with --command.", code: :bad_usage,
            flag: "--#{stray.tr("_", "-")}", remedy: "For an app, #{remedy}.")
        end
      end
    end
  end
end
