# frozen_string_literal: true

module Paceline
  module Stores
    # Finds the process of a database server that Paceline did not start, in /proc.
    # A port on loopback may lead to a tunnel, or to a container with process ids of its own.
    module ServerProcess
      # A server's reported uptime may differ from its process's age by this many seconds.
      SLACK = 10.0

      class << self
        # The parent of the backend that has this id in its own namespace.
        #
        #: (Integer) -> Integer?
        def postgresql(backend)
          found = statuses(/postgres|postmaster/).values.select do |status|
            (status[/^NSpid:.*/] || status[/^Pid:.*/]).to_s.split.last.to_i == backend
          end
          found.fetch(0)[/^PPid:\s*(\d+)/, 1].to_i if found.one?
        end

        # The data folder on the command line of a backend's parent.
        #
        #: (Integer) -> String?
        def postgresql_folder(backend)
          status = TextFile.peek("/proc/#{backend}/status")
          parent = status[/\AName:\s*postgres$.*^PPid:\s*(\d+)/m, 1]
          command_line(parent.to_i)[%r{\0-D\0?(/[^\0]*)}, 1] if parent
        end

        # The server that has been up for this long. If there are several, the one
        # with one of these paths on its command line.
        #
        #: (Integer, Array[String]) -> Integer?
        def mysql(uptime, paths)
          found = statuses(/mariadbd|mysqld/).keys.select { |pid| (age(pid) - uptime).abs < SLACK }
          if found.size > 1
            found.select! { |pid| paths.any? { |path| command_line(pid).include?(path) } }
          end
          found.first if found.one?
        end

        private

        #: (Integer) -> String
        def command_line(pid) = TextFile.peek("/proc/#{pid}/cmdline")

        #: (Regexp) -> Hash[Integer, String]
        def statuses(name)
          pids = Dir.glob("[0-9]*", base: "/proc").map(&:to_i)
          all = pids.to_h { |pid| [pid, TextFile.peek("/proc/#{pid}/status")] }
          all.select { |_, status| status.match?(/\AName:\s*#{name}$/) }
        end

        #: (Integer) -> Float
        def age(pid)
          started = TextFile.peek("/proc/#{pid}/stat").rpartition(") ").last.split[19].to_i
          Process.clock_gettime(Process::CLOCK_BOOTTIME) - started * Sandbox::ProcessTree::TICK
        end
      end
    end
  end
end
