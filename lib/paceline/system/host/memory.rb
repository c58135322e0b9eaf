# frozen_string_literal: true

module Paceline
  module Host
    # How much memory is left, on the machine and under a container's limit.
    module Memory
      class << self
        # Nil where that is not known. `root` is where /proc and /sys are.
        #
        #: (?String) -> Float?
        def available_mb(root = "/")
          read = ->(path) { TextFile.peek(File.join(root, path)) } #: ^(String) -> String
          machine = read.call("proc/meminfo")[/^MemAvailable:\s*(\d+)/, 1]&.then { |kilobytes| kilobytes.to_i * 1024 }
          group = "sys/fs/cgroup#{read.call("proc/self/cgroup")[/^0::(.*)/, 1]}"
          limit = read.call("#{group}/memory.max")[/\A\d+/]
          held = read.call("#{group}/memory.stat")[/^anon (\d+)/, 1].to_i
          [machine, (limit.to_i - held if limit)].compact.min&.fdiv(1 << 20)
        end
      end
    end
  end
end
