# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline doctor`: what about this machine adds noise or sets limits. It only reads.
    class DoctorCommand < Command
      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "doctor [APP]", "Say what adds noise on this machine, and what limits a server"
        thor.long_desc <<~TEXT, wrap: false
          Reads, and changes nothing. Each warning has its reason and the command that mends it.

            paceline doctor
            paceline doctor --database postgres://app@localhost/shop --format json
        TEXT
        thor.option :config, banner: "FILE",
          desc: "The config file (default: paceline.yml in APP); flags win over it"
        thor.option :database, banner: "URL",
          desc: "A local database server to ask for its free connections (default: the app's)"
        thor.option :root, banner: "DIR",
          desc: "Judge the saved proc/ and sys/ in this folder, in place of this machine"
      end

      #: () -> void
      def run
        checkup = flags["root"] ? saved(flags.fetch("root")) : live
        json? ? print_json(checkup.to_h) : $stdout.write(checkup.to_s)
      end

      private

      #: (String) -> Machine::Checkup
      def saved(root)
        if argument || flags["database"]
          raise InputError.new("--root is about another machine, and an app or a database is not.",
            code: :bad_usage, flag: "--root", remedy: "Leave one out.")
        end
        unless %w[proc sys].any? { |name| File.directory?(File.join(root, name)) }
          raise InputError.new("--root: #{root} has no folder proc or sys.", code: :not_found,
            flag: "--root", file: root, remedy: "Name the folder that holds them.")
        end

        Machine::Checkup.new(Run::HostFacts.new(Host::Facts.to_h(File.absolute_path(root))))
      end

      #: () -> Machine::Checkup
      def live
        facts = Run::HostFacts.new(Host::Facts.to_h)
        app = Plan::Experiment.new(argument, flags.slice("config")).app
        databases = Machine::Databases.new(app, database, facts.cores.to_i).findings
        Machine::Checkup.new(facts, databases: databases, tools: Machine::Tools.new.topics)
      end

      #: () -> String?
      def database
        url = flags["database"]
        return url if url.nil? || url.match?(/\A\w+:/)

        raise InputError.new("--database takes a URL, like postgres://user@localhost/name or " \
          "mysql2://user@localhost/name.", code: :bad_value, flag: "--database")
      end
    end
  end
end
