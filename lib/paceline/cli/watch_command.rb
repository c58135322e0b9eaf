# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline watch`: the memory and CPU of processes that Paceline did not start.
    class WatchCommand < Command
      SHORTEST = 0.01

      #: () -> Symbol
      def self.group = :diagnose

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "watch NAME|PID...", "Follow the memory and CPU of running processes"
        thor.long_desc <<~TEXT, wrap: false
          Follows processes and their children, also those that start later, until Ctrl-C.
          A NAME is any part of a command line.

            paceline watch puma sidekiq
            paceline watch 4242 --interval 250ms --duration 5m --csv memory.csv
        TEXT
        thor.option :interval, banner: "1s", desc: "The time between two looks"
        thor.option :duration, banner: "TIME",
          desc: "End after this long (default: at Ctrl-C, or when all PIDs have ended)"
        thor.option :csv, banner: "FILE",
          desc: "Write every look to this new file, as well as to the run folder"
        Flags.output(thor)
      end

      #: () -> bool
      def self.many? = true

      #: () -> void
      def run
        watch = Memory::Watch.new(targets, interval: interval, csv: csv,
          duration: Flags.seconds(flags, "duration"))
        in_session { |session| watch.run(session, Memory::WatchScreen.new($stderr)) }
      end

      private

      #: () -> Array[String]
      def targets
        words = argument.map(&:strip)
        return words unless words.empty? || words.any?(&:empty?)

        raise InputError.new("Name a process to watch, as in `paceline watch puma`, " \
          "or give its id.", code: :bad_usage)
      end

      #: () -> Float
      def interval
        seconds = Flags.seconds(flags, "interval") || 1.0
        if seconds < SHORTEST
          raise InputError.new("--interval: the shortest is 10ms.", code: :bad_value,
            flag: "--interval")
        end

        seconds
      end

      #: () -> String?
      def csv
        path = flags["csv"] or return
        if File.exist?(path) || File.symlink?(path)
          raise InputError.new("--csv: #{path} is there already.", code: :already_exists,
            flag: "--csv", file: path, remedy: "Name a new file.")
        end

        folder = File.dirname(path)
        return path if File.writable?(folder)

        raise InputError.new("--csv: cannot write into #{folder}.", code: :cannot_write,
          flag: "--csv", remedy: "Name a file in another folder.")
      end
    end
  end
end
