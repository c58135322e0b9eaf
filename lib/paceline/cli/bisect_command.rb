# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline bisect`: the commit that made an app, a start-up or a command worse.
    class BisectCommand < CommitCommand
      # @rbs @line: Array[History::Commit]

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
        thor.option :rounds, banner: "N", desc: "Rounds for the ends and for a confirmation (default: until decided)"
        thor.option :budget, banner: "15m", desc: "Time for the ends, and for each confirmation"
        declare_subject(thor)
      end

      #: (Array[String], Hash[String, untyped]) -> void
      def initialize(arguments, flags)
        good, bad, app = arguments
        unless good && bad && arguments.size <= 3
          raise InputError, "Name a good commit and a bad one, as in: paceline bisect v1.0 main [APP]."
        end

        super(app, flags)
        @line = History::Commit.path(repository, good, bad)
        raise InputError, "`#{good}` and `#{bad}` are the same commit. Name an older one first." if @line.size < 2
      end

      #: () -> void
      def run
        writer = begin_run("bisect")
        trials = History::BisectExperiments.new(@line, writer, @plan.settings, @progress)
        with_lab(writer) { |lab| trials.conduct(lab) }
      end
    end
  end
end
