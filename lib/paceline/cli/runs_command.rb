# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline runs`: the stored runs, the newest first.
    class RunsCommand < Command
      # Only this many are listed by default, because each run is read to get its answer.
      SHOWN = 20
      ANSWER_WIDTH = 64

      #: () -> Symbol
      def self.group = :runs

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "runs [DIR]", "List the stored runs"
        thor.long_desc <<~TEXT, wrap: false
          Lists the runs in DIR (default: .paceline/runs), the newest first. Other
          commands take a run's name, the start of it, or `latest`.

            paceline runs
            paceline runs results --all --format json
        TEXT
        thor.option :all, type: :boolean, desc: "List all, not only the newest #{SHOWN}"
      end

      #: () -> void
      def run
        if argument && !File.directory?(argument)
          raise InputError.new("There is no folder #{argument}.", code: :not_found,
            remedy: "Name the one that holds the runs.")
        end

        dirs = Run::Collection.new(argument).dirs
        json? ? print_json(dirs.map { |dir| entry(dir) }) : list(dirs)
      end

      private

      #: (Array[String]) -> void
      def list(dirs)
        home = File.absolute_path(argument || Run::Writer::HOME)
        return $stdout.puts("There are no runs in #{home}.") if dirs.empty?

        shown = flags["all"] ? dirs : dirs.first(SHOWN)
        $stdout.puts(table(shown.map { |dir| entry(dir) }))
        return if shown.size == dirs.size

        $stdout.puts("\nThese are the newest #{shown.size} of #{dirs.size}; --all lists the rest.")
      end

      # One run that cannot be read must not hide the others.
      #
      #: (String) -> Hash[String, untyped]
      def entry(dir)
        about = {"name" => File.basename(dir), "run" => dir}
        run = Run::Folder.new(dir)
        result = Report::Result.of(run)
        status = (run.ending.cut_off? && Run::Lock.held?(dir)) ? "running" : run.ending.status
        found = {"rounds" => result.rounds, "status" => status, "answer" => result.sentences}
        about.merge(run.head.to_h.slice("started_at", "command"), found)
      rescue => error
        about.to_h.merge("status" => "unreadable", "answer" => [error.message])
      end

      #: (Hash[String, untyped]) -> String
      def short_answer(entry)
        text = entry.fetch("answer").first.to_s.delete_prefix("#{entry["run"]} is ")
        (text.size > ANSWER_WIDTH) ? "#{text[0, ANSWER_WIDTH - 3]}..." : text
      end

      #: (Array[Hash[String, untyped]]) -> String
      def table(entries)
        rows = entries.map do |entry|
          started = entry["started_at"].to_s[0, 16].to_s.tr("T", " ")
          rounds = entry["rounds"] ? Cell::Count.new(entry["rounds"]) : Cell::BLANK
          command = entry["command"].to_s
          [entry["name"], started, command, rounds, entry["status"], short_answer(entry)]
        end
        Report::TextTable.render(Table.new(%w[run started command rounds status answer], rows))
      end
    end
  end
end
