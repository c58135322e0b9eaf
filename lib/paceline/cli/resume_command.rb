# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline resume`: runs a stored run's command again, into the same folder.
    class ResumeCommand < Command
      #: () -> Symbol
      def self.group = :runs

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
        thor.option :budget, banner: "15m",
          desc: "Go on until decided, within this much more time (default: the run's budget)"
        thor.option :format, enum: Report::Formats::NAMES, default: "text",
          desc: "How the result is printed"
      end

      #: () -> void
      def run
        stored = Run::Folder.new(Run::Collection.new.find(argument || "latest"))
        typed = resumable(stored).with_secrets.with(extent(stored))
        own = {"out" => stored.dir, "resume" => true, **flags.slice("format", "verbose")}
        given = typed.flags.merge(own)
        Dir.chdir(typed.dir) { Main.perform(typed.name, typed.argument, given, output) }
      end

      private

      #: (Run::Folder) -> Run::Invocation
      def resumable(run)
        typed = run.head.invocation
        unless typed
          raise InputError.new("#{run.dir} does not hold the command that made it, " \
            "so it cannot go on.", code: :cannot_resume, file: run.dir, remedy: "Start a new run.")
        end
        unless typed.resumable?
          commands = Run::Invocation::RESUMABLE.join(", ")
          raise InputError.new("#{run.dir} is a run of `paceline #{typed.name}`, " \
            "and only #{commands} can go on.", code: :cannot_resume, file: run.dir,
            remedy: "Start a new run: #{typed}")
        end
        return typed if File.directory?(typed.dir)

        raise InputError.new("#{run.dir} was started in #{typed.dir}, which is not here.",
          code: :cannot_resume, file: run.dir,
          remedy: "Resume it there, or start a new run and merge the two.")
      end

      # The flags that say how far to go. A run that has all its rounds goes on until it is decided.
      #
      #: (Run::Folder) -> Hash[String, untyped]
      def extent(run)
        return {"rounds" => flags["rounds"]} if flags["rounds"]

        asked = run.settings.rounds
        complete = asked && run.rounds.size >= asked
        return {} unless complete || flags["budget"]

        {"rounds" => nil, "budget" => flags["budget"] || "#{run.settings.budget.ceil}s"}
      end
    end
  end
end
