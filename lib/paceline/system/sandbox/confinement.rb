# frozen_string_literal: true

require "rbconfig"

module Paceline
  module Sandbox
    # Starts processes that may write only to some paths and connect only to some addresses. The
    # kernel enforces that, also for their descendants. The processes of one confinement see the
    # same files, and may connect to each other. Refusals go to the channel's events.
    class Confinement
      # The files that a warden loads. It runs without gems, and so without the autoloader.
      CODE = %w[
        ../../support/clock ../../support/text_file ../host/process_stat ../host/proc_fs
        ../host/listeners process_tree watchdog warden/linux warden/settings warden/landlock
        warden/mounts warden/filter warden/call warden/attributes warden/allow_list
        warden/connections warden/main
      ].map { |name| "-r#{__dir__}/#{name}.rb" }.freeze #: Array[String]

      # @rbs @workspace: Workspace
      # @rbs @enforcement: Enforcement
      # @rbs @channel: Channel
      # @rbs @writable: Array[String]
      # @rbs @allow_list: Warden::AllowList
      # @rbs @layer: CopyOnWriteLayer?
      # @rbs @children: Array[Child]

      # With a `layer`, all other writes go there, if the system allows that.
      #
      #: (Workspace, Enforcement, Channel, writable: Array[String], allow_list: Warden::AllowList,
      #    ?layer: CopyOnWriteLayer?) -> void
      def initialize(workspace, enforcement, channel, writable:, allow_list:, layer: nil)
        @workspace = workspace
        @enforcement = enforcement
        @channel = channel
        @writable = writable.select { |path| File.exist?(path) }.map { |path| File.realpath(path) }
        @allow_list = allow_list
        @layer = layer
        @children = []
      end

      # Like Workspace#spawn. On Linux the child is the command's warden, which forwards signals.
      #
      #: (Array[String], env: Hash[String, String], dir: String, log: String,
      #    ?pipes: Hash[Integer, IO], ?user: Integer?) -> Child
      def spawn(command, env:, dir:, log:, pipes: {}, user: nil)
        if @enforcement.writes? && !@enforcement.connections?
          env = FallbackGuard.new(@allow_list, @channel).environment(env)
        end
        unless Warden::Linux::SUPPORTED
          command = Seatbelt.new(@writable).command(command, env) if @enforcement.writes?
          return @workspace.spawn(command, env: env, dir: dir, log: log, pipes: pipes, user: user)
        end

        settings = Warden::Settings.new(command, env, dir)
        settings.user = user
        settings.pipes = pipes.keys
        libraries = ENV.slice("LD_LIBRARY_PATH")
        child = @workspace.spawn(warden(settings), env: libraries, dir: "/", log: log, pipes: pipes)
        @children << child
        child
      end

      # The id and the start time of the process that a warden has started. Nil before that, and on
      # a system without wardens.
      #
      #: (Child) -> [Integer, Float]?
      def started(child)
        pid, time = TextFile.peek(File.join(@channel.folder, "#{child.pid}.started")).split
        [pid.to_i, time.to_f] if time
      end

      private

      # A later warden joins the namespace of one that is still running.
      #
      #: (Warden::Settings) -> Array[String]
      def warden(settings)
        running = @children.find { |child| child.status.nil? }&.pid
        settings.folder = @channel.folder
        settings.events = @channel.events_file
        limit(settings, running) if @enforcement.writes?
        file = File.join(@channel.folder, "warden-#{@children.size}")
        File.binwrite(file, Marshal.dump(settings))
        start = "Paceline::Sandbox::Warden::Main.new(ARGV[0]).run"
        ruby = [RbConfig.ruby, "--disable-gems", *CODE, "-e", start, file]
        @enforcement.namespace_command(running) + ruby
      end

      #: (Warden::Settings, Integer?) -> void
      def limit(settings, running)
        settings.writable = @writable
        settings.allow_list = @allow_list if @enforcement.connections?
        settings.ports = @allow_list.ports unless @enforcement.connections?
        return unless @enforcement.namespace

        settings.namespace = running ? :joined : :new
        layer = @layer or return
        layer.clear_work unless running
        settings.overlays = layer.cover(@enforcement.folders)
      end
    end
  end
end
