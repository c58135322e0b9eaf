# frozen_string_literal: true

module Paceline
  module Subjects
    # What runs beside one boot of a variant's server and counts as part of it: its own Redis
    # and Memcached, the `processes:` of paceline.yml, and its share of the database server.
    class Companions
      # A process has finished starting once it is mostly idle for this many seconds.
      IDLE_SECONDS = 0.5
      IDLE_SAMPLES = 20

      attr_reader :services #: Stores::Services

      # The CPU time that database servers have used in this variant's turns.
      attr_reader :database_seconds #: Float

      # Nil if nothing works on a queue.
      attr_reader :jobs #: JobLog?

      # @rbs @variant: String
      # @rbs @box: Sandbox::Box
      # @rbs @drain: bool
      # @rbs @commands: Hash[String, String]
      # @rbs @children: Hash[String, Sandbox::Child]
      # @rbs @data: AppData
      # @rbs @meters: Array[Stores::CpuMeter]

      # Starts the stores, which the app may need in order to boot.
      # In a `drain`, the server is the app's job workers.
      #
      #: (String, AppWorkshop, Sandbox::Launch, Sandbox::Box, ?drain: bool) -> void
      def initialize(variant, workshop, launch, box, drain: false)
        @variant = variant
        @box = box
        @drain = drain
        @commands = workshop.plan.app.processes
        @children = {}
        @data = workshop.template(launch).data
        @meters = @data.meters
        @database_seconds = 0.0
        timeout = workshop.plan.settings.timeout
        @jobs = JobLog.new("#{box.dir}.jobs", timeout) if drain || @commands.any?
        @services = Stores::Services.new(workshop.workspace, box, launch.env)
      end

      # Settings for the probe.
      #
      #: () -> Sandbox::Channel::message
      def probe = {"jobs" => @jobs&.path, "drain" => @drain}

      # Starts the processes once the server is up, so that its start-up time is its own.
      #
      #: (AppServer, Hash[String, String]) -> void
      def join(server, env)
        workers = server.process if server.is_a?(JobServer)
        commands = workers ? @commands.except(workers) : @commands
        commands.each_with_index do |(name, command), index|
          log = File.join(server.channel.folder, "process-#{index}.log")
          shell = ["/bin/sh", "-c", command]
          @children[name] = server.confinement.spawn(shell, env: env, dir: @box.root, log: log)
        end
        await_processes(server) if @children.any?
        (services.pids + @children.values.map(&:pid)).each { |pid| server.tree.adopt(pid) }
      end

      # Waits until all is idle and no job is left. Returns the seconds of work in that time.
      #
      #: (Sandbox::Idle, Float) -> Float
      def settle(idle, quiet)
        tail = await_idle(idle, quiet)
        jobs = @jobs
        tail += jobs.wait { check } + await_idle(idle, quiet) if jobs&.pending?
        @database_seconds += @meters.sum(0.0, &:take)
        tail
      end

      #: () -> void
      def check
        @data.check
        crash = process_crash || services.crash
        raise Error.new("#{@variant} failed. #{crash}", code: :crashed) if crash
      end

      #: () -> Array[[String, String]]
      def notes
        kinds = @jobs&.abandoned.to_a.sort
        return [] if kinds.empty?

        message = "Jobs of #{@variant} did not finish within `timeout`, " \
          "and were no longer waited for: #{Figures.list(kinds)}. " \
          "Check that a job worker works on their queue."
        [["jobs_unfinished", message]]
      end

      #: (Integer) -> String
      def log(bytes)
        @children.map { |name, child| "\n==> #{name} <==\n#{child.log.abridged(bytes)}" }.join
      end

      #: () -> void
      def stop
        @children.each_value(&:stop)
        services.stop
      end

      private

      #: () -> String?
      def process_crash
        name, child = @children.find { |_, process| process.status }
        return unless child

        "The process `#{name}` #{child.ending}, and it has to keep running. #{child.log.account}"
      end

      # An app that waits for a query looks idle, and works on once it has the answer.
      #
      #: (Sandbox::Idle, Float) -> Float
      def await_idle(idle, quiet)
        tail = idle.wait(quiet)
        while (busy = @meters.sum(0.0, &:wait)).positive?
          tail += busy + idle.wait(0.0)
          break if tail > Sandbox::Idle::PATIENCE || idle.restless || @meters.any?(&:restless?)
        end
        tail
      end

      # Waits until the processes have started. A worker that polls is never fully idle.
      #
      #: (AppServer) -> void
      def await_processes(server)
        tree = Sandbox::ProcessTree.new(*@children.values.map(&:pid))
        rested = Clock.wait_until(Servers::Boot::TIMEOUT) do
          idle = mostly_idle?(tree)
          Refusals.new(server.channel.events).check
          idle
        end
        check
        return if rested

        raise Error.new("The `processes:` of #{@variant} never came to rest.",
          code: :command_failed, remedy: "Name only workers that wait for jobs.")
      ensure
        tree&.close
      end

      #: (Sandbox::ProcessTree) -> bool
      def mostly_idle?(tree)
        cpu = tree.cpu_seconds
        busy = IDLE_SAMPLES.times.count { sleep(IDLE_SECONDS / IDLE_SAMPLES) && tree.busy? }
        busy < IDLE_SAMPLES / 2 && tree.cpu_seconds - cpu < IDLE_SECONDS / 4
      end
    end
  end
end
