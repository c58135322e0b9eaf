# frozen_string_literal: true

require "rbconfig"

module Paceline
  module Sandbox
    # Starts processes that the kernel holds to some places and some addresses, with all that
    # they start in turn. The processes of one confinement see the same files, and may connect
    # to each other. Refusals go to the channel's events.
    class Confinement
      # What a warden loads.
      CODE = %w[
        ../../support/clock ../../support/text_file ../host/process_stat ../host/proc_fs
        ../host/listeners process_tree watchdog warden/linux warden/orders warden/landlock
        warden/mounts warden/filter warden/call warden/attributes warden/reach warden/connections
        warden/main
      ].map { |name| "-r#{__dir__}/#{name}.rb" }.freeze #: Array[String]

      # @rbs @workspace: Workspace
      # @rbs @enforcement: Enforcement
      # @rbs @channel: Channel
      # @rbs @writable: Array[String]
      # @rbs @reach: Warden::Reach
      # @rbs @layer: Layer?
      # @rbs @children: Array[Child]

      # With a `layer`, other writes go there, where the system allows that.
      #
      #: (Workspace, Enforcement, Channel, writable: Array[String], reach: Warden::Reach, ?layer: Layer?) -> void
      def initialize(workspace, enforcement, channel, writable:, reach:, layer: nil)
        @workspace = workspace
        @enforcement = enforcement
        @channel = channel
        @writable = writable.select { |path| File.exist?(path) }.map { |path| File.realpath(path) }
        @reach = reach
        @layer = layer
        @children = []
      end

      # As Workspace#spawn. The child is the command's warden, which passes signals on.
      #
      #: (Array[String], env: Hash[String, String], dir: String, log: String,
      #    ?pipes: Hash[Integer, IO], ?user: Integer?) -> Child
      def spawn(command, env:, dir:, log:, pipes: {}, user: nil)
        env = Detours.new(@reach, @channel).environment(env) if @enforcement.writes? && !@enforcement.connections?
        unless Warden::Linux::SUPPORTED
          command = Seatbelt.new(@writable).command(command, env) if @enforcement.writes?
          return @workspace.spawn(command, env: env, dir: dir, log: log, pipes: pipes, user: user)
        end

        orders = Warden::Orders.new(command, env, dir)
        orders.user = user
        orders.pipes = pipes.keys
        @workspace.spawn(warden(orders), env: ENV.slice("LD_LIBRARY_PATH"), dir: "/", log: log, pipes: pipes)
          .tap { |child| @children << child }
      end

      # The process that a child's warden has started, and when. Nil until then, and without wardens.
      #
      #: (Child) -> [Integer, Float]?
      def started(child)
        pid, time = TextFile.peek(File.join(@channel.folder, "#{child.pid}.started")).split
        [pid.to_i, time.to_f] if time
      end

      private

      #: (Warden::Orders) -> Array[String]
      def warden(orders)
        beside = @children.find { |child| child.status.nil? }&.pid
        orders.folder = @channel.folder
        orders.events = @channel.events_file
        limit(orders, beside) if @enforcement.writes?
        file = File.join(@channel.folder, "orders-#{@children.size}")
        File.binwrite(file, Marshal.dump(orders))
        start = "Paceline::Sandbox::Warden::Main.new(ARGV[0]).run"
        [*@enforcement.entrance(beside), RbConfig.ruby, "--disable-gems", *CODE, "-e", start, file]
      end

      #: (Warden::Orders, Integer?) -> void
      def limit(orders, beside)
        orders.writable = @writable
        orders.reach = @reach if @enforcement.connections?
        orders.ports = @reach.ports unless @enforcement.connections?
        return unless @enforcement.namespace

        orders.namespace = beside ? :joined : :new
        layer = @layer or return
        layer.clear_work unless beside
        orders.overlays = layer.cover(@enforcement.folders)
      end
    end
  end
end
