# frozen_string_literal: true

module Paceline
  module CLI
    # The flags that commands share, so that each means the same in all of them.
    module Flags
      class << self
        # A flag as the user writes it, such as `--keep-alive` for "keep_alive".
        #
        #: (String) -> String
        def switch(name) = "--#{name.tr("_", "-")}"

        #: (Hash[String, untyped], String, Range[Integer]) -> Integer?
        def count(flags, name, range)
          text = flags[name] or return
          InputError.about(switch(name)) { Quantity.count(text, range) }
        end

        #: (Hash[String, untyped], String) -> Float?
        def seconds(flags, name)
          text = flags[name] or return
          InputError.about(switch(name)) { Quantity.seconds(text) }
        end

        #: (singleton(Thor)) -> void
        def variants(thor)
          thor.option :vary, repeatable: true, banner: "KNOB=A,B",
            desc: "Try each value; several make every combination"
          thor.option :variant, repeatable: true, banner: "NAME:KNOB=VALUE,...",
            desc: "Add one named variant; repeatable"
        end

        #: (singleton(Thor)) -> void
        def set(thor)
          thor.option :set, repeatable: true, banner: "KNOB=VALUE",
            desc: "Set a knob for all variants; repeatable"
        end

        #: (singleton(Thor), ?calls: bool) -> void
        def app(thor, calls: true)
          set(thor)
          thor.option :config, banner: "FILE",
            desc: "The config file (default: paceline.yml in APP); flags win over it"
          thor.option :path, repeatable: true, banner: "PATH",
            desc: "A path to GET, in place of the scenario's actions; repeatable (default /)"
          calls(thor) if calls
          unconfined(thor)
        end

        #: (singleton(Thor)) -> void
        def calls(thor)
          thor.option :code, repeatable: true, banner: "RUBY",
            desc: "Code to run in the app, in place of the scenario; several are the variants"
          thor.option :test, repeatable: true, banner: "FILE[:LINE]",
            desc: "Minitest or RSpec tests to run, in place of the scenario; repeatable"
        end

        #: (singleton(Thor)) -> void
        def unconfined(thor)
          thor.option :unconfined, type: :boolean,
            desc: "Run the app without the kernel's confinement, where there is none"
        end

        # For a command that measures either an app or a shell command.
        #
        #: (singleton(Thor)) -> void
        def command(thor)
          thor.option :command, banner: "CMD",
            desc: "Measure this command, run in APP, in place of the app; or give it after --"
          thor.option :build, banner: "CMD",
            desc: "With --command: run once in each checkout, before measuring"
        end

        #: (singleton(Thor)) -> void
        def extract(thor)
          thor.option :extract, banner: "REGEX",
            desc: "Judge the number that this finds in the command's output"
          thor.option :higher_is_better, type: :boolean, desc: "More of that number is better"
        end

        #: (singleton(Thor)) -> void
        def site(thor)
          thor.option :header, repeatable: true, banner: "'NAME: VALUE'",
            desc: "A header for every request; repeatable"
          thor.option :keep_alive, type: :boolean,
            desc: "With --no-keep-alive, each request has a connection of its own"
          thor.option :insecure, type: :boolean, desc: "Accept any TLS certificate"
          thor.option :writes, type: :boolean,
            desc: "Also send the actions that have `writes: true`"
          thor.option :yes, type: :boolean,
            desc: "Do not ask before loading a host that is not loopback"
        end

        # `defaults` are those in which the command differs from the others.
        #
        #: (singleton(Thor), Array[String], ?Hash[String, String]) -> void
        def settings(thor, names, defaults = {})
          (Plan::Setting::ALL + Plan::Setting::STEADY).each do |setting|
            next unless names.include?(setting.name)

            example = defaults.fetch(setting.name, setting.example)
            thor.option setting.name, banner: example, desc: setting.help
          end
        end

        #: (singleton(Thor)) -> void
        def output(thor)
          thor.option :out, banner: "DIR",
            desc: "The run folder (default: a new one under .paceline/runs)"
          thor.option :format, enum: Report::Formats::NAMES, default: "text",
            desc: "How the result is printed"
        end

        # All that a command needs to measure an app in rounds.
        #
        #: (singleton(Thor)) -> void
        def experiment(thor)
          app(thor)
          settings(thor, Plan::Setting::ALL.map(&:name))
          output(thor)
        end
      end
    end
  end
end
