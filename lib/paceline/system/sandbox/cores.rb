# frozen_string_literal: true

module Paceline
  module Sandbox
    # Chooses the cores that processes run on, where Linux's `taskset` is at hand.
    module Cores
      class << self
        # Those that Paceline may use. Empty where that is not known.
        #
        #: () -> Array[Integer]
        def allowed
          list = File.read("/proc/self/status")[/^Cpus_allowed_list:\s*(\S+)/, 1].to_s
          list.split(",").flat_map { |part| Range.new(part.to_i, part.split("-").last.to_i).to_a }
        rescue SystemCallError
          []
        end

        # The seconds for which a process's main thread was ready to run and had no core.
        #
        #: (Integer) -> Float
        def waited(pid) = TextFile.peek("/proc/#{pid}/schedstat").split[1].to_i / 1e9

        # Whether every thread of these processes is now held to these cores.
        #
        #: (Array[Integer], Array[Integer]) -> bool
        def pin(pids, cores)
          pids.all? { |pid| system("taskset", "-a", "-p", "-c", cores.join(","), pid.to_s, out: File::NULL, err: File::NULL) }
        end
      end
    end
  end
end
