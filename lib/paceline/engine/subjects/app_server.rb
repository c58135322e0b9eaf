# frozen_string_literal: true

module Paceline
  module Subjects
    # One boot of an app's server and its proxy, from their start to their end.
    class AppServer
      attr_reader :channel #: Sandbox::Channel
      attr_reader :confinement #: Sandbox::Confinement
      attr_reader :tree #: Sandbox::ProcessTree
      attr_reader :idle #: Sandbox::Idle
      attr_reader :startup #: Float

      # @rbs @server: Servers::Server
      # @rbs @location: Servers::Location
      # @rbs @proxy: Servers::ProxyProcess?
      # @rbs @workers: Servers::Workers
      # @rbs @child: Sandbox::Child
      # @rbs @spawned_at: Float
      # @rbs @logs: Array[Sandbox::Log]

      # The block gives the server's environment.
      #
      #: (Sandbox::Workspace, AppTemplate, Sandbox::Launch, Sandbox::Box)
      #    { (Sandbox::Channel, Integer) -> Hash[String, String] } -> void
      def initialize(workspace, template, launch, box)
        @server = Servers::Server.for(launch)
        @channel = Sandbox::Channel.new("#{box.dir}.probe")
        @location = Servers::Location.new("server", box.root, channel.folder, workspace)
        @workers = Servers::Workers.new(channel, @server)
        env = @server.environment(@location, yield(channel, @location.port))
        @confinement = template.confinement(box, channel)
        start(workspace, env, Servers::Proxies::Proxy.for(launch))
        children = [@child, @proxy&.child].compact
        @tree = Sandbox::ProcessTree.new(*children.map(&:pid))
        @idle = Sandbox::Idle.new(tree)
        @logs = children.map(&:log)
      end

      # Where load goes.
      #
      #: () -> Integer
      def port = (@proxy&.location || @location).port

      #: () -> Array[Integer]
      def workers = @workers.pids

      # Waits until every worker has loaded the app. Returns nil, or the reason why it failed.
      #
      #: () -> String?
      def await_boot
        reason = Servers::Boot.new(@server, @location, @child, @workers).await { tree.pids }
        return "#{reason}.#{"\n#{explanation}" if explanation}\n#{account}" if reason

        complaint = @proxy&.await_boot
        return complaint if complaint

        program, began = confinement.started(@child) || [@child.pid, @spawned_at]
        @startup = Clock.now - began - waited(program)
        app_logs = Dir.glob("**/log/*.log", base: @location.root)
        @logs += app_logs.map { |path| Sandbox::Log.new(File.join(@location.root, path)) }
        nil
      end

      # Counters include those of the workers that have retired.
      #
      #: (String) -> Array[Hash[String, untyped]]
      def ask_all(question)
        answers = @workers.ask_all(question) { crash }
        case question
        when "facts"
          about = {"workers" => answers.size, "proxy" => @proxy&.name || "none"}
          answers.map { |facts| facts.merge(about) }
        when "counters"
          answers + @workers.corrections(answers.fetch(0))
        else
          answers
        end
      end

      # Lets only one worker accept the connections that the block opens ahead of their
      # requests. Where an idle connection would block a worker, none is opened ahead.
      #
      #: (Integer) { () -> void } -> void
      def steer(worker)
        connections = @proxy ? :shared : @server.connections
        return if connections == :closed

        pids = (connections == :worker) ? @workers.refresh.pids : [] #: Array[Integer]
        others = pids.rotate(worker).drop(1)
        Sandbox::Watchdog.signal("STOP", others)
        idle.wait(0.0) if others.any?
        yield
        idle.wait(others.any? ? 0.001 : 0.0)
      ensure
        Sandbox::Watchdog.signal("CONT", others.to_a)
        idle.wait(0.0) if others&.any?
      end

      # How the server, the proxy or a worker has crashed. A worker that retires is not a crash.
      #
      #: () -> String?
      def crash
        return "The server #{@child.ending}." if @child.status

        @proxy&.crash || ("A worker ended during the round." if @workers.refresh.crashed?)
      end

      # Warnings for the result, each a code and a message.
      #
      #: () -> Array[[String, String]]
      def notes = Servers::Notes.new(channel.events, @workers.retired.size).to_a

      #: () -> void
      def mark_logs = @logs.each(&:mark)

      #: () -> String
      def recent_log = @logs.map(&:recent).join

      #: () -> String?
      def exception = @logs.filter_map(&:exception).first

      #: () -> String
      def account = (@proxy&.crash ? @logs.fetch(1) : @child.log).account

      #: (Integer) -> String
      def log(bytes)
        parts = @logs.map { |log| "==> #{File.basename(log.path)} <==\n#{log.abridged(bytes)}" }
        parts.join("\n")
      end

      # A process that has left its group and rewritten its title is known only to the tree.
      #
      #: () -> void
      def stop
        family = tree.pids
        @proxy&.stop
        @child.stop(@server.stop_signal, family)
        tree.close
      end

      private

      #: (Sandbox::Workspace, Hash[String, String], Servers::Proxies::Proxy?) -> void
      def start(workspace, env, proxy)
        channel.amend(@server.probe_settings(proxy))
        command = @server.command(@location)
        @proxy = proxy && Servers::ProxyProcess.new(workspace, proxy, @location)
        @spawned_at = Clock.now
        @child = confinement.spawn(command, env: env, dir: @location.root, log: @location.log)
      end

      # The seconds spent waiting for a core. Variants boot together, so these do not count.
      #
      #: (Integer) -> Float
      def waited(program)
        slowest = (workers - [program]).map { |pid| Host::ProcFs.run_queue_seconds(pid) }.max
        Host::ProcFs.run_queue_seconds(program) + slowest.to_f
      end

      #: () -> String?
      def explanation
        hint = Refusals.new(channel.events).tap(&:check).hint
        hint.strip unless hint.empty?
      end
    end
  end
end
