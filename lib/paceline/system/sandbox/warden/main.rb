# frozen_string_literal: true

module Paceline
  module Sandbox
    # A warden is a small process that starts one command under a Confinement's limits.
    # It answers the kernel's questions about the command, adopts the processes that the
    # command leaves behind, and ends as the command does. It loads no gems.
    module Warden
      # The warden's life.
      class Main
        # ProcessTree knows a warden by this name.
        NAME = "paceline-warden"
        SIGNALS = %w[TERM INT QUIT HUP USR1 USR2].freeze #: Array[String]
        CLEAR_ALL = 4

        # From Linux 6.6, a question and its answer can stay on one core.
        SET_FLAGS = 0x40082104
        SAME_CORE = 1

        # @rbs @orders: Orders
        # @rbs @program: Integer?

        #: (String) -> void
        def initialize(file)
          @orders = Marshal.load(File.binread(file))
        end

        # Landlock and seccomp hold one thread and what it starts, so the main thread stays free.
        #
        #: () -> void
        def run
          Linux.prctl(:name, NAME)
          Linux.prctl(:subreaper, 1)
          guarded { arrange_mounts } if @orders.namespace == :new
          SIGNALS.each { |signal| Signal.trap(signal) { pass_on(signal) } }
          listeners = Thread::Queue.new
          Thread.new { guarded { start(listeners) } }
          serve(listeners.pop)
        end

        private

        #: () { () -> void } -> void
        def guarded
          yield
        rescue SystemCallError => error
          warn "Cannot start #{@orders.command.first}: #{error.message}."
          exit!(127)
        end

        #: () -> void
        def arrange_mounts
          Mounts.new(@orders.overlays, writable: @orders.writable.to_a, sockets: @orders.reach&.paths.to_a).arrange
        end

        #: (String) -> void
        def pass_on(signal)
          program = @program or exit!(1)
          Watchdog.signal(signal, [program])
        end

        #: (Thread::Queue) -> void
        def start(listeners)
          confine(listeners) if @orders.writable
          began = Clock.now
          program = @program = spawn_program
          File.write(File.join(@orders.folder, "#{Process.pid}.started"), "#{program} #{began}")
          @orders.pipes.each { |number| IO.new(number, autoclose: false).reopen(File::NULL) }
          ended, status = Process.wait2 until ended == program
          end_as(status)
        end

        # Where mounts hold the writes, Landlock's first version would only forbid moving files.
        #
        #: (Thread::Queue) -> void
        def confine(listeners)
          Linux.prctl(:ambient, CLEAR_ALL)
          Linux.prctl(:no_new_privileges, 1)
          writable = @orders.writable.to_a + @orders.overlays.keys
          Landlock.new.restrict(writable, @orders.ports) if !@orders.namespace || Landlock.version >= 2
          return unless @orders.reach

          filter = Filter.new
          Connections.watch(filter)
          Attributes::CALLS.each { |name| filter.ask(name) } unless @orders.namespace
          listeners << IO.new(filter.install(listen: true))
        end

        #: () -> Integer
        def spawn_program
          program, *arguments = @orders.command
          env = @orders.env.merge(ENV.slice(Watchdog::MARK))
          options = {chdir: @orders.dir, unsetenv_others: true, uid: @orders.user, gid: @orders.user}.compact
          Process.spawn(env, [program, program], *arguments, options) # steep:ignore
        end

        # Ruby cannot be ended by every signal without a report of its own, and a shell can.
        #
        #: (Process::Status?) -> void
        def end_as(status)
          signal = status&.termsig or exit!(status&.exitstatus || 1)
          exec("/bin/sh", "-c", "ulimit -c 0; kill -#{signal} $$")
        end

        #: (IO) -> void
        def serve(listener)
          connections = Connections.new(@orders, @orders.reach || raise("no reach"))
          attributes = Attributes.new(@orders)
          hasten(listener)
          loop do
            call = Call.new(listener)
            call.answer(verdict(call, Attributes::CALLS.include?(call.name) ? attributes : connections))
          rescue Errno::ENOENT, Errno::EINTR
            next # The caller has ended, or a signal has interrupted it.
          end
        end

        # What cannot be read is refused.
        #
        #: (Call, Attributes | Connections) -> Integer?
        def verdict(call, judge)
          judge.judge(call)
        rescue SystemCallError, IOError, SocketError, ArgumentError
          Errno::EPERM::Errno
        end

        #: (IO) -> void
        def hasten(listener)
          listener.ioctl(SET_FLAGS, SAME_CORE)
        rescue Errno::EINVAL
          nil
        end
      end
    end
  end
end
