# frozen_string_literal: true

module Paceline
  module Stores
    # Finds the process of a database server that Paceline did not start, in /proc. A port on
    # loopback may lead to a container, whose processes are there under other ids, or to a tunnel.
    module ServerProcess
      # How long a server may take to begin counting its uptime, and to tell it.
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

        # The server that has been up for this long. Of several, the one that was started with one of these paths.
        #
        #: (Integer, Array[String]) -> Integer?
        def mysql(uptime, paths)
          found = statuses(/mariadbd|mysqld/).keys.select { |pid| (age(pid) - uptime).abs < SLACK }
          found.select! { |pid| paths.any? { |path| TextFile.peek("/proc/#{pid}/cmdline").include?(path) } } if found.size > 1
          found.first if found.one?
        end

        private

        #: (Regexp) -> Hash[Integer, String]
        def statuses(name)
          Dir.glob("[0-9]*", base: "/proc").to_h { |pid| [pid.to_i, TextFile.peek("/proc/#{pid}/status")] }
            .select { |_, status| status.match?(/\AName:\s*#{name}$/) }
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
