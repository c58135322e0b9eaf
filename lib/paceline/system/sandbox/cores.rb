# frozen_string_literal: true

module Paceline
  module Sandbox
    # Chooses the cores that processes run on, and how they share one. Only Linux can.
    module Cores
      # The size and the layout of Linux's `struct sched_attr`.
      ATTRIBUTES_SIZE = 48
      ATTRIBUTES = "LLQlLQQQ"

      class << self
        # The cores that Paceline may use. Empty if that is not known.
        #
        #: () -> Array[Integer]
        def allowed = Host::ProcFs.allowed_cores(Process.pid)

        # The allowed cores that can all be busy without slowing each other down much. That is one
        # hardware thread of each physical core, and no more cores than a CPU quota pays for.
        #
        #: () -> Array[Integer]
        def separate
          files = Host::KernelFiles.new
          cores = allowed.uniq do |core|
            files.read("sys/devices/system/cpu/cpu#{core}/topology/thread_siblings_list") || core
          end
          quota = Host::Quota.new(files).cores
          quota.is_a?(Float) ? cores.first([quota.floor, 1].max) : cores
        end

        # Holds every thread of these processes to these cores. True if that worked.
        #
        #: (Array[Integer], Array[Integer]) -> bool
        def pin(pids, cores) = threads(pids).all? { |thread| pin_thread(thread, cores) }

        # Holds one thread to these cores. Zero stands for the thread that calls.
        #
        #: (Integer, Array[Integer]) -> bool
        def pin_thread(thread, cores)
          bits = (0..cores.max.to_i | 63).map { |core| cores.include?(core) ? "1" : "0" }
          mask = [bits.join].pack("b*")
          set(:sched_setaffinity, thread, mask.bytesize, mask)
        end

        # Lets these processes keep a core for `seconds` before the next one's turn. Every change
        # of turn empties the core's caches. Linux before 6.12 ignores the time.
        # With nil, they take turns like any process again.
        #
        #: (Array[Integer], Float?) -> void
        def turn_length(pids, seconds)
          threads(pids).each do |thread|
            nice = Process.getpriority(Process::PRIO_PROCESS, thread)
            fields = [ATTRIBUTES_SIZE, 0, 0, nice, 0, (seconds.to_f * 1e9).round, 0, 0]
            set(:sched_setattr, thread, fields.pack(ATTRIBUTES), 0)
          rescue Errno::ESRCH
            next
          end
        end

        private

        #: (Array[Integer]) -> Array[Integer]
        def threads(pids)
          folders = pids.flat_map { |pid| Host::ProcFs.threads(pid) }
          folders.map { |folder| File.basename(folder).to_i }
        end

        # A thread that has just ended is no failure.
        #
        #: (Symbol, *(Integer | String)) -> bool
        def set(name, *arguments)
          Warden::Linux::SUPPORTED && Warden::Linux.call(name, *arguments).zero?
        rescue SystemCallError => error
          error.is_a?(Errno::ESRCH)
        end
      end
    end
  end
end
