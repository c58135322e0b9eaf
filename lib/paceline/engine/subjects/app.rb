# frozen_string_literal: true

module Paceline
  module Subjects
    # One variant of a Rails or Rack app, served over HTTP on loopback.
    class App < Experiment::Subject
      # The facts that a run stores.
      SHOWN = %w[
        ruby ruby_description jit allocator server server_version workers threads cluster preload
        rails pool dir commit ruby_flags database proxy pinned rows db_latency_ms
      ].freeze #: Array[String]
      LOG_BYTES = 128 << 10

      # If the data takes longer to copy, it is too large for the extra copy that a spare needs.
      SPARE_COPY_SECONDS = 2.0

      attr_reader :variant #: Plan::Variant
      attr_reader :launch #: Sandbox::Launch
      attr_reader :box #: Sandbox::Box

      # @rbs @workshop: AppWorkshop
      # @rbs @plan: Plan::Experiment
      # @rbs @template: AppTemplate
      # @rbs @server: AppServer?
      # @rbs @companions: Companions?
      # @rbs @calls: Calls
      # @rbs @drain_choice: DrainChoice
      # @rbs @used: bool
      # @rbs @holder: String
      # @rbs @copy_seconds: Float
      # @rbs @pool: Load::ConnectionPool?
      # @rbs @users: Array[Scenario::User]
      # @rbs @driver: Load::Driver
      # @rbs @observed: Array[Hash[String, untyped]]

      #: (Plan::Variant, Sandbox::Launch, AppWorkshop, String) -> void
      def initialize(variant, launch, workshop, dir)
        @variant = variant
        @launch = launch
        @workshop = workshop
        @plan = workshop.plan
        @box = Sandbox::Box.new(dir, launch.dir)
        @users = []
        @holder = name
        variant.check(launch)
      end

      # Its connections to a database server are counted under the `holder`'s name.
      #
      #: (?String) -> void
      def prepare(holder = name)
        @holder = holder
        @template = @workshop.template(launch, variant: name)
        @template.data.reserve(@holder, launch.workers, launch.threads)
        began = Clock.now
        copy_template
        @copy_seconds = Clock.now - began
        @used = false
      end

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

      # True if the database servers have enough connections for its original too.
      #
      #: () -> bool
      def room_for_another?
        @template.data.reserve(name, server.workers.size, facts["threads"])
        true
      rescue Error
        false
      end

      # Boots it, confirms its knobs and signs the users in. The block is given each request.
      # With `fresh: false`, its files and data stay as the last boot left them.
      #
      #: (Experiment::Round::Key, ?fresh: bool) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, fresh: true, &on_request)
        reset_data if fresh
        @used = true
        settings = round.settings || @plan.settings
        cable.provide(settings, @plan.variants.size)
        launch.websockets = cable.websockets(settings)
        boot(round)
        confirm_knobs
        @calls.confirm(server)
        @template.data.reserve(@holder, server.workers.size, facts["threads"])
        connect(round, &on_request)
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log)
        server.mark_logs
        work = @driver.perform(slice, &log)
        failed = work.samples.find { |sample| !sample.ok? }
        explain(failed) if failed
        work
      end

      #: () -> Hash[String, untyped]
      def facts = @observed.fetch(0)

      #: (String, *untyped) -> Array[Hash[String, untyped]]
      def ask(question, *arguments)
        answers = server.workers.map { |worker| server.channel.ask(worker, question, *arguments) }
        error = answers.filter_map { |answer| answer["error"] }.first
        if error
          raise Error.new("The probe failed at `#{question}` in #{name}: #{error}",
            code: :probe_failed)
        end

        answers
      end

      # Makes the next boot a cold one.
      #
      #: () -> void
      def forget_caches
        reset_data
        FileUtils.rm_rf(["#{@box.dir}.bootsnap", File.join(@box.root, "tmp/cache")])
        FileUtils.mkdir_p(File.join(@box.root, "tmp/cache"))
      end

      # Walks one action to its end. The block is given each request.
      # The workers take the requests in turn, unless one `worker` is named.
      #
      #: (Scenario::Action, Integer, ?phase: Symbol, ?worker: Integer?)
      #   { (Load::Sample, Load::Exchange) -> void } -> void
      def walk(action, seed, phase: :warmup, worker: nil)
        user = @users.fetch(0)
        draws = Scenario::Draws.new(@plan.scenario.data, seed, known: user.identity)
        visit = Scenario::Visit.new(action.name, action.steps, user, draws)
        until visit.done?
          server.mark_logs
          reactor = Load::Reactor.new(@plan.settings.timeout)
          connection = worker ? pool.to(worker) : pool.next
          exchange = reactor.complete(connection, Load::Exchange.new(visit))
          sample = exchange.conclude_alone(phase)
          explain(sample) unless sample.ok?
          yield sample, exchange
        end
      end

      # A connection belongs to the thread that opened it. Call this before another thread walks.
      #
      #: () -> void
      def disconnect = pool.close

      #: (Float) -> Float
      def settle(quiet) = companions.settle(server.idle, quiet)

      #: () -> Float
      def cpu_seconds = server.tree.cpu_seconds + companions.database_seconds

      #: () -> Float
      def database_seconds = companions.database_seconds

      # Job workers, slow clients and channels work while no request is under way.
      #
      #: () -> bool
      def core_clock?
        Sandbox::CoreClock.available? && @plan.app.processes.empty? &&
          @plan.settings.slow_clients.zero? && cable.none?
      end

      #: (bool) -> Sandbox::CoreClock?
      def use_core_clock(wanted)
        clock = Sandbox::CoreClock.new(server.tree) if wanted
        @driver.stopwatch = clock
        clock
      end

      #: (Load::Slice) -> Integer?
      def next_endpoint(slice) = @driver.next_endpoint(slice)

      #: () -> bool
      def self_contained? = @template.data.engines.servers.empty?

      # The engine on which its migrations run, even if a knob then moves the data to another.
      #
      #: () -> Symbol?
      def own_engine = @template.data.native.primary&.engine

      #: () -> Array[Integer]
      def pids = server.tree.pids

      #: () -> Experiment::Observation
      def observe
        refusals = checked_refusals
        crash = server.crash
        raise Error.new("#{name} crashed. #{crash}\n#{server.account}", code: :crashed) if crash

        companions.check
        counted = counters
        notes = refusals.notes + server.notes + companions.notes + drifts(counted) + drain_notes
        Experiment::Observation.new(
          facts: facts.slice(*SHOWN), counters: counted, startup: server.startup,
          memory_mb: server.tree.memory_mb, notes: notes, restless: server.idle.restless
        )
      end

      #: () -> String
      def log
        SignIns.hide_cookies(@users, @plan.secrets)
        @plan.secrets.scrub("#{@server&.log(LOG_BYTES)}#{@companions&.log(LOG_BYTES)}")
      end

      #: () -> void
      def stop
        @pool&.close
        @users.each(&:hang_up)
        @server&.stop
        @companions&.stop
        @server = @companions = nil
        @template&.data&.release(@holder)
      end

      #: () -> void
      def discard
        @template&.data&.release(@holder)
        @template&.data&.drop(@box)
        @box.remove
      end

      private

      #: () -> void
      def reset_data
        copy_template if @used && @plan.app.copies == "fresh"
      end

      #: () -> void
      def copy_template
        @template.data.reset(@box)
        launch.late_patch&.apply(@box.root)
      end

      #: () -> AppServer
      def server = @server || raise("#{name} is not running")

      #: () -> Companions
      def companions = @companions || raise("#{name} is not running")

      #: () -> Load::ConnectionPool
      def pool = @pool || raise("#{name} is not running")

      #: () -> Cable::Needs
      def cable = Cable::Needs.new(@plan.scenario)

      #: () -> Refusals
      def checked_refusals = Refusals.new(server.channel.events).tap(&:check)

      #: (Hash[String, Integer?]) -> Array[[String, String]]
      def drifts(counted)
        variant.knobs.filter_map { |knob| knob.drift(counted) }.map { ["knob_drifted", _1] }
      end

      # Summed over the workers.
      #
      #: () -> Hash[String, Integer?]
      def counters
        total = server.ask_all("counters").reduce do |sum, more|
          sum.merge(more) { |_, left, right| left && left + right }
        end
        total.to_h
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def connect(round, &on_request)
        target = build_target
        @pool = Load::ConnectionPool.new(target, server.workers.size) do |worker, &connect|
          server.steer(worker, &connect)
        end
        settings = round.settings || @plan.settings
        workers = server
        if workers.is_a?(JobServer)
          jobs = companions.jobs #: JobLog
          return @driver = Drain.new(name, workers, jobs, @plan.scenario, pool, target, settings)
        end

        sign_ins = SignIns.new(@plan, server, target, pool)
        @users = sign_ins.users(Load::Driver.users(settings), round.seed, &on_request)
        # A connection belongs to the thread that opened it, and each variant boots on its own.
        pool.close
        @driver = Load::Driver.for(settings).new(@plan.scenario, @users, pool, settings)
      end

      #: () -> Wire::Target
      def build_target
        hosts = facts.fetch("hosts")
        host = @plan.app.host || hosts["allowed"].first || "localhost"
        target = Wire::Target.new(server.port, host: host, aliases: hosts.fetch("linked"),
          domains: hosts.fetch("allowed"))
        target.labelled = launch.probe.key?("profiler")
        target.call_key = @calls.key
        target
      end

      #: (Experiment::Round::Key) -> void
      def boot(round)
        @drain_choice = DrainChoice.new(@plan.scenario, round.settings, launch)
        @companions = Companions.new(name, @workshop, launch, @box, drain: @drain_choice.drain?)
        @calls = Calls.new(@plan, variant)
        env = {} #: Hash[String, String]
        @server = new_server do |channel, port|
          probe = companions.probe.merge(@calls.probe, {"port" => port})
          env = @template.environment(launch, @box, channel, probe, services: companions.services)
          env.merge(round.padding(name))
        end
        reason = server.await_boot
        if reason
          raise Error.new("#{name} did not boot: #{reason}", code: :boot_failed, variant: name,
            phase: "boot", logged_exception: server.exception)
        end

        companions.join(server, env)
      end

      #: () { (Sandbox::Channel, Integer) -> Hash[String, String] } -> AppServer
      def new_server(&env)
        if @drain_choice.drain?
          JobServer.new(@workshop, @template, launch, @box, @calls, &env)
        else
          AppServer.new(@workshop.workspace, @template, launch, @box, &env)
        end
      end

      #: () -> Array[[String, String]]
      def drain_notes
        driver = @driver
        driver.is_a?(Drain) ? driver.notes(@observed.sum { _1["threads"] }) : @drain_choice.notes
      end

      #: () -> void
      def confirm_knobs
        @observed = server.ask_all("facts").map do |facts|
          dir = @box.original(facts.fetch("cwd"))
          commit = launch.commit if dir == launch.dir
          pinned = facts.fetch("gems").slice(*launch.pins.keys).transform_values(&:first)
          facts = facts.merge("rows" => @template.data.rows) if launch.multiplied?
          facts.merge("dir" => commit ? launch.label : dir, "commit" => commit, "pinned" => pinned)
        end
        @observed.product(@variant.knobs).each do |facts, knob|
          reason = knob.mismatch(facts)
          next unless reason

          raise Error.new("#{knob} had no effect in the worker #{facts["pid"]} of #{name}: " \
            "#{reason}", code: :knob_failed)
        end
      end

      # Adds what the server knows to a failed request's complaint. Raises if the server crashed.
      #
      #: (Load::Sample) -> void
      def explain(sample)
        # A process that has dropped the connection needs a moment to exit.
        sleep 0.05 if sample.failure == :connection
        hint = checked_refusals.hint.strip
        crash = server.crash
        cause = crash ? "#{crash}\n#{server.account}" : logged_exception
        notes = [cause, hint].compact.reject(&:empty?)
        sample.server_note = notes.first
        sample.complaint = ["#{sample.complaint}.", *notes].join("\n")
        raise FailedRequests.new(name, 1, sample.complaint.to_s, crashed: true) if crash
      end

      #: () -> String?
      def logged_exception
        exception = server.exception
        "The log says: #{exception}" if exception
      end
    end
  end
end
