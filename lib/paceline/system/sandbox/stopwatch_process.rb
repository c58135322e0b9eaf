# frozen_string_literal: true

require_relative "timing"

module Paceline
  module Sandbox
    # Starts and times commands for a Stopwatch. It runs as a small process of its own, because
    # Linux counts the parent's memory toward a new process's peak.
    # It calls the C library directly. Ruby's `spawn` would add a fork to every time, and Ruby's
    # `wait` does not report what a child has used.
    class StopwatchProcess
      WNOHANG = 1
      PR_SET_CHILD_SUBREAPER = 36
      LINUX = RUBY_PLATFORM.include?("linux")

      # `out` and `err` are the files for the command's output.
      Job = Struct.new(
        :words, #: Array[String]
        :env, #: Hash[String, String]
        :dir, #: String
        :out, #: String
        :err #: String
      )

      # @rbs @libc: untyped

      #: () -> void
      def initialize
        require "ffi"
        @libc = Module.new.extend(FFI::Library)
        @libc.ffi_lib(FFI::Library::LIBC)
        spawn_arguments = %i[pointer string pointer pointer pointer pointer]
        @libc.attach_function(:posix_spawn, spawn_arguments, :int)
        @libc.attach_function(:wait4, %i[int pointer int pointer], :int)
        return unless LINUX

        # What a command leaves running becomes our child, and so can be seen.
        @libc.attach_function(:prctl, %i[int ulong ulong ulong ulong], :int)
        @libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
      end

      # Answers each Job with a Timing, or with an errno if the command cannot start.
      #
      #: (IO, IO) -> void
      def serve(jobs, answers)
        [jobs, answers].each { |pipe| pipe.binmode.close_on_exec = true }
        answers.sync = true
        answers.write(Marshal.dump(run(Marshal.load(jobs)))) until jobs.eof?
      end

      private

      #: (Job) -> (Timing | Integer?)
      def run(job)
        Dir.chdir(job.dir)
        $stdout.reopen(job.out, "w")
        $stderr.reopen(job.err, "w")
        env = job.env.merge(ENV.slice("PACELINE_MARK"))
        variables = env.map { |name, value| "#{name.b}=#{value.b}" }
        time(job.words.fetch(0), strings(job.words), strings(variables))
      rescue SystemCallError => error
        error.errno
      ensure
        ::GC.start(full_mark: false)
      end

      #: (String, untyped, untyped) -> (Timing | Integer)
      def time(program, words, variables)
        number = FFI::MemoryPointer.new(:int)
        usage = FFI::MemoryPointer.new(:long, 18)
        began = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        errno = @libc.posix_spawn(number, program, nil, nil, words, variables)
        return errno unless errno.zero?

        pid = number.read_int
        nil while @libc.wait4(pid, number, 0, usage).negative? && FFI.errno == Errno::EINTR::Errno
        seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - began
        timing(number.read_int, began, seconds, usage.read_array_of_long(18))
      end

      # `usage` has the fields of a `struct rusage`. macOS counts its peak in bytes.
      #
      #: (Integer, Float, Float, Array[Integer]) -> Timing
      def timing(status, start, seconds, usage)
        peak_kb = LINUX ? usage.fetch(4) : usage.fetch(4) / 1024
        Timing.new(
          status: status, start: start, seconds: seconds, left_running: left_running?,
          user_seconds: timeval(usage, 0), system_seconds: timeval(usage, 2),
          context_switches: usage.fetch(16) + usage.fetch(17),
          peak_mb: (peak_kb / 1024.0 if peak_kb > floor_kb)
        )
      end

      #: (Array[Integer], Integer) -> Float
      def timeval(usage, at) = usage.fetch(at) + (usage.fetch(at + 1) & 0xffffffff) / 1e6

      # A peak up to this size may be our own. The kernel's counts lag by some pages.
      #
      #: () -> Integer
      def floor_kb = LINUX ? File.read("/proc/self/status")[/^VmHWM:\s*(\d+)/, 1].to_i + 512 : 0

      # Waits for the children that have ended. True if one is still running.
      #
      #: () -> bool
      def left_running?
        loop do
          pid = @libc.wait4(-1, nil, WNOHANG, nil)
          return pid.zero? unless pid.positive?
        end
      end

      # A list of C strings in one block of memory.
      #
      #: (Array[String]) -> untyped
      def strings(texts)
        offset = (texts.size + 1) * FFI::Pointer.size
        block = FFI::MemoryPointer.new(:char, offset + texts.sum { |text| text.bytesize + 1 })
        texts.each_with_index do |text, index|
          block.put_bytes(offset, text)
          block.put_pointer(index * FFI::Pointer.size, block + offset)
          offset += text.bytesize + 1
        end
        block
      end
    end
  end
end
