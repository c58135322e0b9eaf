# frozen_string_literal: true

module Paceline
  module Sandbox
    # A warden is a small process that starts one command under a Confinement's limits. It allows
    # or refuses the command's system calls, and adopts the processes that the command leaves
    # behind. It ends in the same way as the command. It loads no gems.
    module Warden
      # The warden's main program.
      class Main
        # ProcessTree knows a warden by this name.
        NAME = "paceline-warden"
        SIGNALS = %w[TERM INT QUIT HUP USR1 USR2].freeze #: Array[String]
        CLEAR_ALL = 4

        # From Linux 6.6 on, a call and the warden's answer can stay on one core, which is faster.
        SET_FLAGS = 0x40082104
        SAME_CORE = 1

        # @rbs @settings: Settings
        # @rbs @program: Integer?

        #: (String) -> void
        def initialize(file)
          @settings = Marshal.load(File.binread(file))
        end

        # Landlock and seccomp confine one thread and what it starts. So a second thread starts the
        # command, and the main thread stays unconfined.
        #
        #: () -> void
        def run
          Linux.prctl(:name, NAME)
          Linux.prctl(:subreaper, 1)
          guarded { arrange_mounts } if @settings.namespace == :new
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
          warn "Cannot start #{@settings.command.first}: #{error.message}."
          exit!(127)
        end

        #: () -> void
        def arrange_mounts
          writable = @settings.writable.to_a
          sockets = @settings.allow_list&.paths.to_a
          Mounts.new(@settings.overlays, writable: writable, sockets: sockets).arrange
        end

        #: (String) -> void
        def pass_on(signal)
          program = @program or exit!(1)
          Watchdog.signal(signal, [program])
        end

        #: (Thread::Queue) -> void
        def start(listeners)
          confine(listeners) if @settings.writable
          began = Clock.now
          program = @program = spawn_program
          File.write(File.join(@settings.folder, "#{Process.pid}.started"), "#{program} #{began}")
          @settings.pipes.each { |number| IO.new(number, autoclose: false).reopen(File::NULL) }
          ended, status = Process.wait2 until ended == program
          end_as(status)
        end

        # If mounts confine the writes, Landlock's version 1 adds nothing, and would forbid moving
        # files between folders.
        #
        #: (Thread::Queue) -> void
        def confine(listeners)
          Linux.prctl(:ambient, CLEAR_ALL)
          Linux.prctl(:no_new_privileges, 1)
          writable = @settings.writable.to_a + @settings.overlays.keys
          if !@settings.namespace || Landlock.version >= 2
            Landlock.new.restrict(writable, @settings.ports)
          end
          return unless @settings.allow_list

          filter = Filter.new
          Connections.watch(filter)
          Attributes::CALLS.each { |name| filter.ask(name) } unless @settings.namespace
          listeners << IO.new(filter.install(listen: true))
        end

        #: () -> Integer
        def spawn_program
          program = @settings.command.fetch(0)
          env = @settings.env.merge(ENV.slice(Watchdog::MARK))
          user = @settings.user
          options = {chdir: @settings.dir, unsetenv_others: true, uid: user, gid: user}.compact
          Process.spawn(env, [program, program], *@settings.command.drop(1), options)
        end

        # Ruby prints a crash report for some signals. So a shell takes the signal in its place.
        #
        #: (Process::Status?) -> void
        def end_as(status)
          signal = status&.termsig or exit!(status&.exitstatus || 1)
          exec("/bin/sh", "-c", "ulimit -c 0; kill -#{signal} $$")
        end

        #: (IO) -> void
        def serve(listener)
          allow_list = @settings.allow_list || raise("no allow list")
          connections = Connections.new(@settings, allow_list)
          attributes = Attributes.new(@settings)
          answer_on_same_core(listener)
          loop do
            call = Call.new(listener)
            judge = Attributes::CALLS.include?(call.name) ? attributes : connections
            call.answer(verdict(call, judge))
          rescue Errno::ENOENT, Errno::EINTR
            next # The caller has ended, or a signal has interrupted it.
          end
        end

        # A call whose arguments cannot be read is refused.
        #
        #: (Call, Attributes | Connections) -> Integer?
        def verdict(call, judge)
          judge.judge(call)
        rescue SystemCallError, IOError, SocketError, ArgumentError
          Errno::EPERM::Errno
        end

        #: (IO) -> void
        def answer_on_same_core(listener)
          listener.ioctl(SET_FLAGS, SAME_CORE)
        rescue Errno::EINVAL
          nil
        end
      end
    end
  end
end
