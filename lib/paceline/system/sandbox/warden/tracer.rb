# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # Runs a command, and writes down each path that it or its descendants use or look for.
      # It is a program of its own, and loads no gems.
      #
      # It uses ptrace. The warden's listener is quicker, but a signal can interrupt a call that
      # waits for a listener, and programs do not expect that of `stat` or `open`.
      class Tracer
        # What the trace says of a path, as bits.
        EXISTED = 1
        OPENED = 2

        PTRACE = Linux::ARM ? 117 : 101
        WAIT4 = Linux::ARM ? 260 : 61
        ALL_THREADS = 0x40000000

        TRACE_ME = 0
        CONTINUE = 7
        SET_OPTIONS = 0x4200
        GET_CALL = 0x420e

        # Follow fork, vfork, clone and exec, stop for the filter, and end all with the tracer.
        OPTIONS = 0x2 | 0x4 | 0x8 | 0x10 | 0x80 | 0x100000
        EXEC_EVENT = 4
        FILTER_EVENT = 7
        STOP = Signal.list.fetch("STOP")

        # `require` opens files with O_NONBLOCK | O_CLOEXEC, hundreds of thousands of times in vain.
        REQUIRE_FLAGS = 0x80800

        # It also resolves each file's path again and again. glibc's `realpath` reads links into
        # a buffer of this size.
        REALPATH_BYTES = 1023

        CALL_BYTES = 88
        USUAL_PATH = 256
        LONGEST_PATH = 4096

        # @rbs @paths: Hash[String, Integer]
        # @rbs @memories: Hash[Integer, File]
        # @rbs @complete: bool
        # @rbs @status: String
        # @rbs @call: String
        # @rbs @status_address: Integer
        # @rbs @call_address: Integer

        # The words to put before a command, so that its trace goes to `file`.
        #
        #: (String) -> Array[String]
        def self.command(file)
          code = %w[linux filter file_calls tracer].map { |name| "-r#{__dir__}/#{name}.rb" }
          start = "#{name}.new.run(ARGV.shift, ARGV)"
          [RbConfig.ruby, "--disable=gems,rubyopt", *code, "-e", start, "--", file]
        end

        #: () -> void
        def initialize
          @paths = {}
          @memories = {}
          @complete = false
          @status = "\0".b * CALL_BYTES
          @call = "\0".b * CALL_BYTES
          @status_address = Linux.address(@status)
          @call_address = Linux.address(@call)
        end

        # The file is written only if every call was seen.
        #
        #: (String, Array[String]) -> void
        def run(file, command)
          program = fork { start(command) }
          status = follow(program.to_i)
          File.binwrite(file, Marshal.dump(@paths)) if @complete
          signal = status & 0x7f
          exit!(signal.zero? ? status >> 8 : 128 + signal)
        end

        private

        #: (Array[String]) -> void
        def start(command)
          stop_at_file_calls if traced?
          program = command.fetch(0)
          exec([program, program], *command.drop(1))
        end

        # Where ptrace is forbidden, the command runs without a trace.
        #
        #: () -> bool
        def traced?
          Kernel.syscall(PTRACE, TRACE_ME, 0, 0, 0)
          Process.kill(STOP, Process.pid)
          true
        rescue SystemCallError
          false
        end

        #: () -> void
        def stop_at_file_calls
          filter = Filter.new
          skip_requires(filter) if ENV["PACELINE_PROBE"]
          [*FileCalls::ALL.keys, FileCalls::FSTAT].each { |number| filter.trace(number) }
          Linux.prctl(:no_new_privileges, 1)
          filter.install(listen: false)
        end

        # A file that is opened in this way is seen when its status is read.
        # `note_program` and the probe's LoadPaths make up for the links and the missing files.
        #
        #: (Filter) -> void
        def skip_requires(filter)
          filter.allow_if(FileCalls::NUMBERS.fetch(:openat), 2, REQUIRE_FLAGS)
          name, position = Linux::ARM ? [:readlinkat, 3] : [:readlink, 2] #: [Symbol, Integer]
          filter.allow_if(FileCalls::NUMBERS.fetch(name), position, REALPATH_BYTES)
          ENV["PACELINE_TRACED"] = "1"
        end

        # Returns the program's wait status.
        #
        #: (Integer) -> Integer
        def follow(program)
          thread, status = wait
          return status unless stopped?(status)

          Kernel.syscall(PTRACE, SET_OPTIONS, program, 0, OPTIONS)
          @complete = true
          until thread == program && !stopped?(status)
            stopped?(status) ? resume(thread, status) : @memories.delete(thread)&.close
            thread, status = wait
          end
          status
        end

        #: () -> [Integer, Integer]
        def wait
          thread = Kernel.syscall(WAIT4, -1, @status_address, ALL_THREADS, 0)
          [thread, @status.unpack("l").fetch(0)] #: [Integer, Integer]
        rescue Errno::EINTR
          retry
        end

        #: (Integer) -> bool
        def stopped?(status) = status & 0xff == 0x7f

        # A signal is passed on, except for the STOP with which each new thread starts.
        #
        #: (Integer, Integer) -> void
        def resume(thread, status)
          event = status >> 16
          note_call(thread) if event == FILTER_EVENT
          note_program(thread) if event == EXEC_EVENT
          signal = status >> 8
          signal = 0 if event.positive? || signal == STOP
          Kernel.syscall(PTRACE, CONTINUE, thread, 0, signal)
        rescue Errno::ESRCH
          nil # It was killed while it was stopped.
        end

        #: (Integer) -> void
        def note_call(thread)
          Kernel.syscall(PTRACE, GET_CALL, thread, CALL_BYTES, @call_address)
          arguments = @call.unpack("@24q7") #: Array[Integer]
          number = arguments.shift.to_i
          return note_descriptor(thread, arguments.fetch(0)) if number == FileCalls::FSTAT

          positions, from_folder, opening = FileCalls::ALL.fetch(number)
          positions.each do |position|
            path = text(thread, arguments.fetch(position))
            folder = from_folder ? arguments.fetch(position - 1) : Linux::AT_FDCWD
            next note_descriptor(thread, folder) if path.empty?

            note(path.start_with?("/") ? path : "#{path_of(thread, folder)}/#{path}", opening)
          end
        rescue SystemCallError, IOError, KeyError
          @complete = false
        end

        # An argument may name a link that the program only resolves, as `realpath` does.
        #
        #: (Integer) -> void
        def note_program(thread)
          @memories.delete(thread)&.close
          folder = path_of(thread, Linux::AT_FDCWD)
          arguments = File.binread("/proc/#{thread}/cmdline").split("\0")
          arguments.each { |argument| note(File.absolute_path(argument, folder).b, false) }
        rescue SystemCallError
          @complete = false
        end

        #: (Integer, Integer) -> void
        def note_descriptor(thread, descriptor)
          path = path_of(thread, descriptor)
          note(path, false) if path.start_with?("/")
        rescue Errno::ENOENT
          nil # It is not open.
        end

        #: (String, bool) -> void
        def note(path, opening)
          facts = @paths[path] || (File.exist?(path) ? EXISTED : 0)
          @paths[path] = opening ? facts | OPENED : facts
        end

        # A descriptor has only 32 bits.
        #
        #: (Integer, Integer) -> String
        def path_of(thread, argument)
          descriptor = argument & 0xffffffff
          here = descriptor == Linux::AT_FDCWD & 0xffffffff
          File.readlink("/proc/#{thread}/#{here ? "cwd" : "fd/#{descriptor}"}").b
        end

        #: (Integer, Integer) -> String
        def text(thread, address)
          return "" if address.zero?

          memory = @memories[thread] ||= File.open("/proc/#{thread}/mem", "rb")
          bytes = memory.pread(USUAL_PATH, address)
          bytes = memory.pread(LONGEST_PATH, address) unless bytes.include?("\0")
          bytes.unpack1("Z*").to_s
        end
      end
    end
  end
end
