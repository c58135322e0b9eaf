# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline diff`: the counts and responses of the working tree beside those of a commit.
    class DiffCommand < Command
      #: () -> Symbol
      def self.group = :everyday

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "diff [REF]", "Show what your change does to queries and responses"
        thor.long_desc <<~TEXT, wrap: false
          Boots REF and the working tree once each, and shows what changed for each endpoint:
          queries, rows, allocations, partials and responses. Nothing is timed, so it takes seconds.
          REF is the merge base with the default branch, unless you name one.

            paceline diff
            paceline diff main --path /topics
            paceline diff HEAD --watch
        TEXT
        thor.option :watch, type: :boolean, desc: "Run again each time a file is saved"
        thor.option :app, banner: "DIR", desc: "The app's folder (default: here)"
        Flags.app(thor)
        Flags.settings(thor, %w[seed timeout])
        Flags.output(thor)
      end

      #: () -> void
      def run
        base = Diff::Base.new(flags["app"] || ".", argument, flags, progress)
        flags["watch"] ? watch(base) : once(base)
      end

      private

      #: (Diff::Base) -> void
      def once(base)
        in_session(base.plan) do |session|
          sides = Diff::Sides.new(session)
          sides.count(session)
        ensure
          sides&.stop
        end
      end

      # Each answer is a run of its own. With --out, they are numbered folders in that one.
      #
      #: (Diff::Base) -> void
      def watch(base)
        out = flags["out"]
        number = 0
        last_save = Diff::LastSave.new
        Diff::Watch.new(base, progress, out: out).run do |sides, saved|
          folder = File.join(out, format("%04d", number += 1)) if out
          session = Session.new(sides.plan, out: folder, progress: progress, invocation: invocation)
          session.run { sides.count(session, saved) }
          sentence = last_save.sentence(print_result(session).run)
          progress.say(sentence) if sentence
        end
      end

      # A watch has many results, and prints each at once.
      #
      #: (Output::document) -> void
      def print_json(document) = flags["watch"] ? Output.print(document) : super
    end
  end
end
