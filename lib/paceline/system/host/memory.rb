# frozen_string_literal: true

module Paceline
  module Host
    # How much memory is left, on the machine and under a container's limit.
    module Memory
      # Nil if that is not known. `root` is the folder that holds /proc and /sys.
      #
      #: (?String) -> Float?
      def self.available_mb(root = "/")
        files = KernelFiles.new(root)
        limit = files.find("#{files.cgroup}/memory.max", /\A(\d+)/)
        used = files.find("#{files.cgroup}/memory.stat", /^anon (\d+)/)
        in_container = limit.to_i - used.to_i if limit
        [files.meminfo("MemAvailable"), in_container].compact.min&.fdiv(ProcFs::MB)
      end
    end
  end
end
