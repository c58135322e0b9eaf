# frozen_string_literal: true

module Paceline
  module Subjects
    # One variant of a Rails or Rack app, served over HTTP on loopback.
    class App < Experiment::Subject
      SHOWN = %w[
        ruby ruby_description jit allocator server server_version workers threads cluster preload rails pool dir
        commit ruby_flags database proxy pinned
      ].freeze #: Array[String]
      LOG_BYTES = 128 << 10

      # Data that takes longer to copy is too large for one more copy than the user was told of.
      SPARE_COPY_SECONDS = 2.0

      attr_reader :variant #: Plan::Variant
      attr_reader :launch #: Sandbox::Launch
      attr_reader :box #: Sandbox::Box

      # @rbs @workshop: AppWorkshop
      # @rbs @plan: Plan::Experiment
      # @rbs @template: AppTemplate
      # @rbs @server: AppServer?
      # @rbs @companions: Companions?
      # @rbs @used: bool
      # @rbs @holder: String
      # @rbs @copy_seconds: Float
      # @rbs @lines: Load::Lines?
      # @rbs @users: Array[Scenario::User]
      # @rbs @driver: Load::Driver
      # @rbs @observed: Array[Hash[String, untyped]]

      # Every variant's `folder` name has the same length, as paths end up in memory.
      #
      #: (Plan::Variant, Sandbox::Launch, AppWorkshop, String) -> void
      def initialize(variant, launch, workshop, folder)
        @variant = variant
        @launch = launch
        @workshop = workshop
        @plan = workshop.plan
        @box = Sandbox::Box.new(File.join(workshop.workspace.dir, folder), launch.dir)
        @users = []
        @holder = name
        variant.check(launch)
      end

      # Its connections to a database server are counted under the `holder`'s name.
      #
      #: (?String) -> void
      def prepare(holder = name)
        @holder = holder
        @template = @workshop.template(launch)
        @template.data.reserve(@holder, launch.workers, launch.threads)
        began = Clock.now
        @template.data.reset(@box)
        @copy_seconds = Clock.now - began
        @used = false
      end

      # The same variant once more, prepared, which can be up beside this one. Nil where there is no room for it.
      #
      #: () -> App?
      def spare
        return if @plan.app.copies == "reuse" || @copy_seconds > SPARE_COPY_SECONDS

        other = @workshop.subject(variant, launch)
        other.prepare("#{name} (spare)")
        other
      rescue Error
        other&.discard
        nil
      end

      # Of a running spare: whether the database servers have connections for its original too.
      #
      #: () -> bool
      def room_for_another?
        @template.data.reserve(name, server.workers.size, facts["threads"])
        true
      rescue Error
        false
      end

      # Boots it, confirms its knobs and signs the users in. The block sees each request.
      # Unless it is to be `fresh`, it finds its files as they were left.
      #
      #: (Experiment::Round::Key, ?fresh: bool) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, fresh: true, &seen)
        renew if fresh
        @used = true
        boot(round)
        confirm
        @template.data.reserve(@holder, server.workers.size, @observed.fetch(0)["threads"])
        hosts = @observed.fetch(0).fetch("hosts")
        host = @plan.app.host || hosts["allowed"].first || "localhost"
        target = Wire::Target.new(server.port, host: host, aliases: hosts.values.flatten)
        target.labelled = launch.probe.key?("profiler")
        lines = @lines = Load::Lines.new(target, server.workers.size) { |worker, &connect| server.steer(worker, &connect) }
        settings = round.settings || @plan.settings
        @users = SignIns.new(@plan, server, target, lines).users(Load::Driver.users(settings), round.seed, &seen)
        # A connection belongs to the thread that opened it, and variants boot on threads of their own.
        lines.close
        @driver = Load::Driver.for(settings).new(@plan.scenario, @users, lines, settings)
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log)
        server.mark_logs
        @driver.perform(slice, &log).tap { |work| work.samples.find { |sample| !sample.ok? }&.then { |sample| explain(sample) } }
      end

      # All that the probe saw in the first worker.
      #
      #: () -> Hash[String, untyped]
      def facts = @observed.fetch(0)

      # Each worker's answer to a question that a part of the probe has registered.
      #
      #: (String, *untyped) -> Array[Hash[String, untyped]]
      def ask(question, *arguments)
        server.workers.map { |worker| server.channel.ask(worker, question, *arguments) }.each do |answer|
          raise Error, "The probe failed at `#{question}` in #{name}: #{answer["error"]}" if answer["error"]
        end
      end

      # Makes the next boot a cold one.
      #
      #: () -> void
      def forget_caches
        renew
        FileUtils.rm_rf(["#{@box.dir}.bootsnap", File.join(@box.root, "tmp/cache")])
        FileUtils.mkdir_p(File.join(@box.root, "tmp/cache"))
      end

      # Walks one action to its end. The block sees each request.
      #
      #: (Scenario::Action, Integer, ?phase: Symbol) { (Load::Sample, Load::Exchange) -> void } -> void
      def walk(action, seed, phase: :warmup)
        user = @users.fetch(0)
        draws = Scenario::Draws.new(@plan.scenario.data, seed, known: user.identity)
        visit = Scenario::Visit.new(action.name, action.steps, user, draws)
        until visit.done?
          server.mark_logs
          line = (@lines or raise "not started").next
          exchange = Load::Reactor.new(@plan.settings.timeout).complete(line, Load::Exchange.new(visit))
          yield exchange.conclude(phase).tap { |sample| explain(sample) unless sample.ok? }, exchange
        end
      end

      # Waits until it is idle. The seconds of work that it did after answering.
      #
      #: (Float) -> Float
      def settle(quiet) = companions.settle(server.idle, quiet)

      #: () -> Float
      def cpu_seconds = server.tree.cpu_seconds + companions.database_seconds

      #: () -> Array[Integer]
      def pids = server.tree.pids

      # What is running, and its counters so far, summed over the workers.
      #
      #: () -> Experiment::Observation
      def observe
        refusals = Refusals.new(server.channel.events).tap(&:check)
        server.crash&.then { |crash| raise Error, "#{name} crashed. #{crash}\n#{server.account}" }
        companions.check
        counters = server.ask_all("counters").reduce { |sum, more| sum.merge(more) { |_, left, right| left && left + right } }
        Experiment::Observation.new(
          facts: @observed.fetch(0).slice(*SHOWN), counters: counters.to_h, startup: server.startup,
          memory_mb: server.tree.memory_mb, notes: refusals.notes + server.notes + companions.notes,
          restless: server.idle.restless
        )
      end

      # The end of its logs, without secrets.
      #
      #: () -> String
      def log
        @users.flat_map { |user| user.cookies.values }.each { |cookie| @plan.secrets.add(cookie) if cookie.size >= 16 }
        @plan.secrets.scrub("#{@server&.log(LOG_BYTES)}#{@companions&.log(LOG_BYTES)}")
      end

      #: () -> void
      def stop
        @lines&.close
        @server&.stop
        @companions&.stop
        @server = @companions = nil
        @template&.data&.release(@holder)
      end

      # Frees its files and databases. It cannot be started again.
      #
      #: () -> void
      def discard
        @template&.data&.release(@holder)
        @template&.data&.drop(@box)
        @box.remove
      end

      private

      #: () -> void
      def renew
        @template.data.reset(@box) if @used && @plan.app.copies == "fresh"
      end

      #: () -> AppServer
      def server = @server || raise("#{name} is not running")

      #: () -> Companions
      def companions = @companions || raise("#{name} is not running")

      #: (Experiment::Round::Key) -> void
      def boot(round)
        @companions = Companions.new(name, @workshop, launch, @box)
        env = {} #: Hash[String, String]
        @server = AppServer.new(@workshop.workspace, @template, launch, @box) do |channel, port|
          probe = companions.probe.merge("port" => port)
          env = @template.environment(launch, @box, channel, probe, services: companions.services)
          env.merge(round.padding(name))
        end
        server.await_boot&.then { |reason| raise Error, "#{name} did not boot: #{reason}" }
        companions.join(server, env)
      end

      #: () -> void
      def confirm
        @observed = server.ask_all("facts").map do |facts|
          dir = @box.original(facts.fetch("cwd"))
          commit = launch.commit if dir == launch.dir
          pinned = facts.fetch("gems").slice(*launch.pins.keys).transform_values(&:first)
          facts.merge("dir" => commit ? launch.label : dir, "commit" => commit, "pinned" => pinned)
        end
        @observed.product(@variant.knobs).each do |facts, knob|
          reason = knob.mismatch(facts)
          raise Error, "#{knob} had no effect in the worker #{facts["pid"]} of #{name}: #{reason}" if reason
        end
      end

      #: (Load::Sample) -> void
      def explain(sample)
        sleep 0.05 if sample.failure == :connection
        refusals = Refusals.new(server.channel.events).tap(&:check)
        crash = server.crash&.then { |text| "#{text}\n#{server.account}" }
        exception = server.exception&.then { |text| "The log says: #{text}" }
        sample.complaint = ["#{sample.complaint}.", crash || exception, refusals.hint.strip].compact.reject(&:empty?).join("\n")
        raise FailedRequests.new(name, 1, sample.complaint.to_s, crashed: true) if crash
      end
    end
  end
end
