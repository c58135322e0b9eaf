# frozen_string_literal: true

module Paceline
  module Tune
    # Single figures of processes, from /proc. Without it, or once a process has ended, they are zero.
    module Status
      class << self
        #: (Integer, String, String) -> Integer
        def read(pid, file, field) = TextFile.peek("/proc/#{pid}/#{file}")[/^#{field}:\s+(\d+)/, 1].to_i

        #: (Integer) -> Integer
        def group(pid) = TextFile.peek("/proc/#{pid}/stat").rpartition(") ").last.split[2].to_i

        #: (Array[Integer], String, String) -> Float
        def sum_mb(pids, file, field) = pids.sum { |pid| read(pid, file, field) } / 1024.0

        # How far below their highest the processes are now.
        #
        #: (Array[Integer]) -> Float
        def released_mb(pids) = [sum_mb(pids, "status", "VmHWM") - sum_mb(pids, "status", "VmRSS"), 0.0].max.to_f
      end
    end
  end
end
