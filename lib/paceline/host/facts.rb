# frozen_string_literal: true

require "etc"

module Paceline
  module Host
    # What a run records about the machine. What cannot be read is nil.
    module Facts
      class << self
        #: () -> Hash[String, untyped]
        def to_h
          {
            "system" => Etc.uname.values_at(:sysname, :release, :machine).join(" "),
            "cpu" => TextFile.peek("/proc/cpuinfo")[/^model name\s*: (.*)/, 1], "cores" => Etc.nprocessors,
            "memory_mb" => TextFile.peek("/proc/meminfo")[/^MemTotal:\s*(\d+)/, 1]&.then { |kilobytes| kilobytes.to_i / 1024 },
            "load_average" => TextFile.peek("/proc/loadavg").split.first&.to_f,
            "proc" => File.exist?("/proc/self/task"), "ruby" => RUBY_DESCRIPTION
          }
        end
      end
    end
  end
end
