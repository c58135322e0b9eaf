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
          backends = named(%w[postgres postmaster])
          found = backends.select { |process| Host::ProcFs.inner_pid(process.pid) == backend }
          found.fetch(0).parent if found.one?
        end

        # The data folder on the command line of a backend's parent.
        #
        #: (Integer) -> String?
        def postgresql_folder(backend)
          process = Host::ProcFs.stat(backend)
          return unless process && process.name == "postgres"

          Host::ProcFs.arguments(process.parent).join("\0")[%r{\0-D\0?(/[^\0]*)}, 1]
        end

        # The server that has been up for this long. If there are several, the one
        # with one of these paths on its command line.
        #
        #: (Integer, Array[String]) -> Integer?
        def mysql(uptime, paths)
          servers = named(%w[mariadbd mysqld])
          found = servers.select { |server| (age(server) - uptime).abs < SLACK }.map(&:pid)
          if found.size > 1
            found.select! { |pid| paths.any? { |path| Host::ProcFs.command(pid).include?(path) } }
          end
          found.first if found.one?
        end

        private

        #: (Array[String]) -> Array[Host::ProcessStat]
        def named(names)
          all = Host::ProcFs.pids.filter_map { |pid| Host::ProcFs.stat(pid) }
          all.select { |process| names.include?(process.name) }
        end

        #: (Host::ProcessStat) -> Float
        def age(process) = Process.clock_gettime(Process::CLOCK_BOOTTIME) - process.started_at
      end
    end
  end
end
