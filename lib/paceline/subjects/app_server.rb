# frozen_string_literal: true

require "socket"

module Paceline
  module Subjects
    # One boot of an app's server, from its start to its end.
    class AppServer
      BOOT_TIMEOUT = 300.0

      attr_reader :port #: Integer
      attr_reader :channel #: Sandbox::Channel
      attr_reader :tree #: Sandbox::ProcessTree | Sandbox::PsTree
      attr_reader :idle #: Sandbox::Idle
      attr_reader :workers #: Array[Integer]
      attr_reader :startup #: Float

      # @rbs @box: Sandbox::Box
      # @rbs @child: Sandbox::Child
      # @rbs @spawned_at: Float
      # @rbs @logs: Array[Sandbox::Log]

      # The block gives the server's environment.
      #
      #: (Sandbox::Workspace, Sandbox::Launch, Sandbox::Box) { (Sandbox::Channel, Integer) -> Hash[String, String] } -> void
      def initialize(workspace, launch, box)
        @box = box
        @port = TCPServer.new("127.0.0.1", 0).then { |free| free.local_address.ip_port.tap { free.close } }
        @channel = Sandbox::Channel.new("#{box.dir}.probe")
        log = File.join(channel.folder, "server.log")
        arguments = Servers::Puma.arguments(launch, root: box.root, port: port, scratch: channel.folder, log: log)
        env = yield(channel, port)
        @spawned_at = Clock.now
        command = [launch.ruby.path, File.join(AppTemplate::SCRIPTS, "serve.rb"), *arguments]
        @child = workspace.spawn(command, env: env, dir: box.root, log: log)
        @tree = Sandbox::ProcessTree.of(@child.pid)
        @idle = Sandbox::Idle.new(tree)
        @logs = [@child.log]
        @workers = []
      end

      # Waits until every worker has loaded the app. The reason, if that will not happen.
      #
      #: () -> String?
      def await_boot
        until ready?
          reason = boot_failure
          return "#{reason}.#{"\n#{explanation}" if explanation}\n#{@child.log.account}" if reason

          sleep 0.005
        end
        @startup = Clock.now - @spawned_at
        @logs += Dir.glob("**/log/*.log", base: @box.root).map { |path| Sandbox::Log.new(File.join(@box.root, path)) }
        nil
      end

      #: (String) -> Array[Hash[String, untyped]]
      def ask_all(question)
        workers.map do |worker|
          channel.ask(worker, question).tap { |answer| raise Error, "The probe failed: #{answer["error"]}" if answer["error"] }
        end
      end

      # Lets only one worker accept the connections that the block opens.
      #
      #: (Integer) { () -> void } -> void
      def steer(worker)
        others = workers - [workers.fetch(worker)]
        Sandbox::Watchdog.signal("STOP", others)
        idle.wait(0.0) if others.any?
        yield
        idle.wait(others.any? ? 0.001 : 0.0)
      ensure
        Sandbox::Watchdog.signal("CONT", others.to_a)
        idle.wait(0.0) if others&.any?
      end

      # How the server or a worker has ended, if one has.
      #
      #: () -> String?
      def crash
        return "The server #{@child.ending}." if @child.status

        "A worker ended during the round." if channel.workers != workers || (workers - tree.pids).any?
      end

      #: () -> void
      def mark_logs = @logs.each(&:mark)

      #: () -> String
      def recent_log = @logs.map(&:recent).join

      #: () -> String?
      def exception = @logs.filter_map(&:exception).first

      #: () -> String
      def account = @child.log.account

      #: (Integer) -> String
      def log(bytes) = @logs.map { |log| "==> #{File.basename(log.path)} <==\n#{log.abridged(bytes)}" }.join("\n")

      #: () -> void
      def stop
        @child.stop(Servers::Puma::STOP_SIGNAL)
        tree.close
      end

      private

      #: () -> bool
      def ready?
        @workers = channel.workers
        workers.any? && workers.size >= channel.read("#{workers.first}.worker").fetch("workers")
      end

      #: () -> String?
      def boot_failure
        return "the server #{@child.ending}" if @child.status
        return "a worker could not load the app" if failed_worker?

        "it was not up after #{BOOT_TIMEOUT.round} s" if Clock.now - @spawned_at > BOOT_TIMEOUT
      end

      # The rest of the worker's complaint follows in a moment.
      #
      #: () -> bool
      def failed_worker?
        @child.log.recent(32 << 10).match?(Servers::Puma::FAILED_BOOT).tap { |failed| sleep 0.2 if failed }
      end

      #: () -> String?
      def explanation
        refusals = Refusals.new(channel.events).tap(&:check)
        refusals.hint.strip unless refusals.hint.empty?
      end
    end
  end
end
