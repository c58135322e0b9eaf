# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline init`: writes a paceline.yml from an app, a recording or a log.
    class InitCommand < Command
      #: () -> Symbol
      def self.group = :everyday

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "init [APP]", "Write a paceline.yml for an app"
        thor.long_desc <<~TEXT, wrap: false
          Boots a copy of the app in APP (default: here), signs in, follows its links,
          tries its forms, and keeps what works. To sign in through the app's form, first
          export PACELINE_LOGIN and PACELINE_PASSWORD.

            paceline init
            paceline init --from visit.har
            paceline init --from production.log.gz --config perf/paceline.yml
        TEXT
        thor.option :from, banner: "FILE",
          desc: "A HAR file, or a Rails, Lograge or nginx log; plain or gzipped"
        thor.option :config, banner: "FILE",
          desc: "The file to write (default: paceline.yml in APP)"
        thor.option :force, type: :boolean, desc: "Replace the file if it exists"
        Flags.unconfined(thor)
      end

      #: () -> void
      def run
        dir = app_dir
        output = Init::OutputFile.new(dir, flags["config"], force: !!flags["force"])
        generator = Init::Generator.new(dir, output, progress)
        draft = generator.write(from: flags["from"], unconfined: !!flags["unconfined"])
        print_json(summary(draft, output.path)) if json?
        draft.notes.each { |note| show(note) }
        conclude(draft, output.path)
      end

      private

      #: () -> String
      def app_dir
        dir = File.expand_path(argument || ".")
        return dir if File.directory?(dir)

        hint = ", and the file with --from" if File.file?(dir)
        raise InputError.new("There is no folder #{dir}.", code: :not_found, file: dir,
          remedy: "Name the app's folder#{hint}.")
      end

      #: (Init::Draft, String) -> Hash[String, untyped]
      def summary(draft, path)
        actions = draft.actions.map do |action|
          {"name" => action.name, "ok" => action.problem.nil?, "problem" => action.problem}
        end
        {"config" => File.expand_path(path), "actions" => actions, "notes" => draft.notes}
      end

      #: (Init::Draft, String) -> void
      def conclude(draft, path)
        working = draft.working.size
        left = draft.actions.size - working
        if working.zero?
          raise Error.new("Wrote #{path}, but no action works yet. Its comments say why.",
            code: :requests_failed, file: path, remedy: "Add a path that works.")
        end

        comments = ", and #{left} left out as comments" if left.positive?
        show("Wrote #{path} with #{Figures.count(working, "action")}#{comments}.")
        show("Next: run `paceline check`#{" with the same --config" if flags["config"]}.")
      end

      #: (String) -> void
      def show(line)
        $stdout.puts(Figures.printable(line)) unless json?
      end
    end
  end
end
