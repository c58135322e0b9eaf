# frozen_string_literal: true

module Paceline
  module Sandbox
    # Runs as a process of its own, and starts and times commands for a Stopwatch.
    # Linux counts the memory of the parent toward a new process's peak, so the
    # parent has to be small. Ruby's own `spawn` would add a fork to every time, and
    # its `wait` does not tell what a child has used.
    class StopwatchProcess
      WNOHANG = 1
      PR_SET_CHILD_SUBREAPER = 36
      LINUX = RUBY_PLATFORM.include?("linux")

      # @rbs @libc: untyped

      #: () -> void
      def initialize
        require "ffi"
        @libc = Module.new.extend(FFI::Library)
        @libc.ffi_lib(FFI::Library::LIBC)
        @libc.attach_function(:posix_spawn, %i[pointer string pointer pointer pointer pointer], :int)
        @libc.attach_function(:wait4, %i[int pointer int pointer], :int)
        return unless LINUX

        # What a command leaves running becomes our child, and so can be seen.
        @libc.attach_function(:prctl, %i[int ulong ulong ulong ulong], :int)
        @libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
      end

      #: (IO, IO) -> void
      def serve(jobs, answers)
        [jobs, answers].each { |pipe| pipe.binmode.close_on_exec = true }
        answers.sync = true
        answers.write(Marshal.dump(run(Marshal.load(jobs)))) until jobs.eof?
      end

      private

      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def run(job)
        Dir.chdir(job.fetch("dir"))
        $stdout.reopen(job.fetch("out"), "w")
        $stderr.reopen(job.fetch("err"), "w")
        variables = job.fetch("env").merge(ENV.slice("PACELINE_MARK")).map { |name, value| "#{name.b}=#{value.b}" }
        time(job.fetch("words").fetch(0), strings(job.fetch("words")), strings(variables))
      rescue SystemCallError => error
        {"errno" => error.errno}
      ensure
        ::GC.start(full_mark: false)
      end

      #: (String, untyped, untyped) -> Hash[String, untyped]
      def time(program, words, variables)
        number = FFI::MemoryPointer.new(:int)
        usage = FFI::MemoryPointer.new(:long, 18)
        began = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        errno = @libc.posix_spawn(number, program, nil, nil, words, variables)
        return {"errno" => errno} unless errno.zero?

        pid = number.read_int
        nil while @libc.wait4(pid, number, 0, usage).negative? && FFI.errno == Errno::EINTR::Errno
        seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - began
        {"start" => began, "seconds" => seconds, "status" => number.read_int, "left" => left?}.merge(used(usage))
      end

      # The fields of a `struct rusage`.
      #
      #: (untyped) -> Hash[String, untyped]
      def used(usage)
        fields = usage.read_array_of_long(18)
        user, system = [0, 2].map { |at| fields[at] + (fields[at + 1] & 0xffffffff) / 1e6 }
        peak_kb = LINUX ? fields[4] : fields[4] / 1024
        {"user" => user, "system" => system, "switches" => fields[16] + fields[17], "peak_mb" => (peak_kb / 1024.0 if peak_kb > floor_kb)}
      end

      # The kernel's counts lag by some pages.
      #
      #: () -> Integer
      def floor_kb = LINUX ? File.read("/proc/self/status")[/^VmHWM:\s*(\d+)/, 1].to_i + 512 : 0

      #: () -> bool
      def left?
        loop { (found = @libc.wait4(-1, nil, WNOHANG, nil)).positive? or return found.zero? }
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
