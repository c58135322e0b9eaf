# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline resume`: runs a stored run's command again, into the same folder.
    class ResumeCommand
      COMMANDS = %w[compare demo bench startup ab suite noise].freeze #: Array[String]

      # @rbs @run: Run::Folder
      # @rbs @flags: Hash[String, untyped]

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "resume [RUN]", "Go on with a run"
        thor.long_desc <<~TEXT, wrap: false
          Adds rounds to a run that was interrupted or is undecided (default: `latest`).
          Its interval stays valid. It refuses if the code or the config has changed.

            paceline resume latest
            paceline resume results/yjit --rounds 20
        TEXT
        thor.option :rounds, banner: "N", desc: "Go on until it has N rounds in all"
        thor.option :budget, banner: "15m", desc: "Go on until decided, within this much more time (default: the run's budget)"
        thor.option :format, enum: Report::Formats::NAMES, default: "text", desc: "How the result is printed"
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(name, flags)
        @run = Run::Folder.new(Run::Collection.new.find(name || "latest"))
        @flags = flags
      end

      #: () -> void
      def run
        typed = invocation.with_secrets.with(extent)
        flags = typed.flags.merge("out" => @run.dir, "format" => @flags.fetch("format"), "resume" => true)
        Dir.chdir(typed.dir) { Main.perform(typed.name, typed.argument, flags) }
      end

      private

      #: () -> Run::Invocation
      def invocation
        stored = @run.head["invocation"] or
          raise InputError, "#{@run.dir} does not hold the command that made it, so it cannot go on. Start a new run."
        typed = Run::Invocation.from(stored)
        unless COMMANDS.include?(typed.name)
          raise InputError, "#{@run.dir} is a run of `paceline #{typed.name}`, and only #{COMMANDS.join(", ")} can go on. " \
            "Start a new run: #{typed}"
        end
        return typed if File.directory?(typed.dir)

        raise InputError, "#{@run.dir} was started in #{typed.dir}, which is not here. " \
          "Resume it there, or start a new run and merge the two."
      end

      # A run that has all the rounds that it was asked for goes on until it is decided.
      #
      #: () -> Hash[String, untyped]
      def extent
        return {"rounds" => @flags["rounds"]} if @flags["rounds"]

        asked = @run.settings["rounds"]
        complete = asked && @run.rounds.size >= asked
        return {} unless complete || @flags["budget"]

        {"rounds" => nil, "budget" => @flags["budget"] || "#{@run.settings.fetch("budget").ceil}s"}
      end
    end
  end
end
