# frozen_string_literal: true

module Paceline
  module Sandbox
    # Chooses the cores that processes run on. It needs Linux's `taskset`.
    module Cores
      # The cores that Paceline may use. Empty if that is not known.
      #
      #: () -> Array[Integer]
      def self.allowed = Host::ProcFs.allowed_cores(Process.pid)

      # Holds every thread of these processes to these cores. True if that worked.
      #
      #: (Array[Integer], Array[Integer]) -> bool
      def self.pin(pids, cores)
        command = ["taskset", "-a", "-p", "-c", cores.join(",")]
        pids.all? { |pid| system(*command, pid.to_s, out: File::NULL, err: File::NULL) }
      end
    end
  end
end
