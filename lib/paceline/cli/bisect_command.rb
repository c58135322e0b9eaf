# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline bisect`: the commit that made an app, a start-up or a command worse.
    class BisectCommand < Command
      #: () -> bool
      def self.many? = true

      #: () -> Symbol
      def self.group = :commits

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "bisect GOOD BAD [APP]", "Find the commit that made it slower or larger"
        thor.long_desc <<~TEXT, wrap: false
          Confirms that BAD is worse than GOOD, narrows down the commits between them, and
          confirms the culprit against its parent. Your checkout is left alone.

            paceline bisect v1.0 main
            paceline bisect v1.0 main --metric memory_mb
            paceline bisect v1.0 main --build 'rake compile' --command 'ruby -Ilib bench.rb'
        TEXT
        thor.option :rounds, banner: "N",
          desc: "Rounds for the ends and for a confirmation (default: until decided)"
        thor.option :budget, banner: "15m", desc: "Time for the ends, and for each confirmation"
        CommitFlags.declare(thor)
      end

      #: () -> void
      def run
        good, bad, app = argument
        unless good && bad && argument.size <= 3
          raise InputError.new("Name a good commit and a bad one, as in: " \
            "paceline bisect v1.0 main [APP].", code: :bad_usage)
        end

        plan = CommitFlags.read(app, flags)
        line = commits(Sandbox::Repository.new(File.expand_path(app || ".")), good, bad)
        placement = FleetFlags.read(flags)
        in_session(plan, always_print: true) do |session|
          History::BisectExperiments.new(session, line).run(placement)
        end
      end

      private

      #: (Sandbox::Repository, String, String) -> Array[History::Commit]
      def commits(repository, good, bad)
        line = History::Commit.path(repository, good, bad)
        return line if line.size > 1

        raise InputError.new("`#{good}` and `#{bad}` are the same commit.", code: :bad_usage,
          remedy: "Name an older one first.")
      end
    end
  end
end
