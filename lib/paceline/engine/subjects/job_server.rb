# frozen_string_literal: true

module Paceline
  module Subjects
    # One boot of an app's job workers, in the place of its web server. So the knobs, the CPU time
    # and the memory are theirs.
    #
    # Another process of the app enqueues the jobs. It is the load generator, and does not count.
    # It boots first, to find the job system and to empty its queues before any worker is there.
    class JobServer < AppServer
      SCRIPT = File.join(AppTemplate::SCRIPTS, "enqueue.rb")

      attr_reader :job_system #: Servers::Jobs::System

      # The name of the one in `processes:` that starts the workers.
      attr_reader :process #: String?

      # @rbs @calls: Calls
      # @rbs @launch: Sandbox::Launch
      # @rbs @commands: Hash[String, String]
      # @rbs @enqueuer: Sandbox::Child
      # @rbs @enqueuer_pid: Integer

      #: (AppWorkshop, AppTemplate, Sandbox::Launch, Sandbox::Box, Calls)
      #    { (Sandbox::Channel, Integer) -> Hash[String, String] } -> void
      def initialize(workshop, template, launch, box, calls, &env)
        if launch.probe["gc"] == "out_of_band"
          raise Error.new("gc=out_of_band collects between requests, and job workers have none.",
            code: :knob_failed, remedy: "Leave the knob out.")
        end

        @calls = calls
        @launch = launch
        @commands = workshop.plan.app.processes
        super(workshop.workspace, template, launch, box, &env)
      end

      # Takes the index of each job's call, and its arguments. Returns for each its "start", and
      # its "id" and "queue" or else its "failure".
      #
      #: (Array[[Integer, String]]) -> Array[Sandbox::Channel::message]
      def enqueue(jobs)
        answer = channel.ask(@enqueuer_pid, "enqueue", jobs)
        answer.fetch("jobs") do
          raise Error.new("The probe could not enqueue: #{answer["error"]}", code: :probe_failed)
        end
      end

      # The enqueuer has loaded the scenario's jobs before there is a worker to ask.
      #
      #: (String) -> Array[Hash[String, untyped]]
      def ask_all(question) = (question == "calls") ? [channel.ask(@enqueuer_pid, question)] : super

      #: () -> String?
      def crash
        return super unless @enqueuer.status

        "The process that enqueues the jobs #{@enqueuer.ending}. #{@enqueuer.log.account}"
      end

      #: (Integer) -> String
      def log(bytes) = "#{super}\n==> enqueue.log <==\n#{@enqueuer.log.abridged(bytes)}"

      #: () -> void
      def stop
        super
        @enqueuer.stop
      end

      private

      #: (Sandbox::Workspace, Hash[String, String], Servers::Proxies::Proxy?) -> void
      def start(workspace, env, proxy)
        @enqueuer = confinement.spawn([@launch.ruby.path, SCRIPT], env: env, dir: @location.root,
          log: @location.path("enqueue.log"))
        begin
          @server = @job_system = choose(await_enqueuer)
        rescue Error
          @enqueuer.stop
          raise
        end
        @workers = Servers::Workers.new(channel, job_system)
        super(workspace, env, nil)
      end

      # Returns the name of each job's adapter.
      #
      #: () -> Hash[String, String]
      def await_enqueuer
        Clock.wait_until(Servers::Boot::TIMEOUT) { channel.read("enqueuer") || @enqueuer.status }
        refusals = Refusals.new(channel.events)
        refusals.check
        found = channel.read("enqueuer")
        unless found
          raise Error.new("The app could not be loaded to enqueue its jobs. " \
            "#{refusals.hint}#{@enqueuer.log.account}", code: :boot_failed,
            logged_exception: @enqueuer.log.exception)
        end

        @enqueuer_pid = found.fetch("pid")
        @calls.confirm(self)
        found.fetch("adapters")
      end

      #: (Hash[String, String]) -> Servers::Jobs::System
      def choose(adapters)
        kinds = Servers::Jobs::System.kinds
        job, adapter = adapters.find { |_, name| !kinds.key?(name) }
        if job
          raise Error.new("#{job} goes to the queue adapter `#{adapter}`. With --users, " \
            "Paceline needs the workers of one of these: #{kinds.keys.join(", ")}.",
            code: :unsupported, remedy: "Set `config.active_job.queue_adapter` for " \
              "#{@launch.env["RAILS_ENV"]}, or leave out --users to time the job by itself.")
        end
        if adapters.values.uniq.size > 1
          places = adapters.map { |name, system| "#{name} to #{system}" }
          raise Error.new("The jobs go to several job systems: #{places.join(", ")}.",
            code: :unsupported, remedy: "Measure the jobs of one system at a time.")
        end

        system = kinds.fetch(adapters.values.fetch(0)).new(@launch)
        @process, command = @commands.find { |_, line| line.match?(system.pattern) }
        system.own_command = command
        system
      end
    end
  end
end
