# frozen_string_literal: true

module Paceline
  # The one owner of a run: its workspace, its prepared subjects and its folder. It begins the run,
  # writes how it ended, masks the secrets in errors, and cleans up.
  #
  #   session = Session.new(plan, out: "results/yjit")
  #   session.run do
  #     session.begin_experiment("compare")
  #     session.prepare
  #     session.measure(Experiment::FixedRounds.new(6))
  #   end
  #   session.result
  class Session
    attr_reader :progress #: Experiment::Progress
    attr_reader :secrets #: Secrets

    # The command line that the run keeps, so that it can be repeated or resumed.
    attr_reader :invocation #: Run::Invocation?

    # The kind of run, such as "compare". It is nil until the run has begun.
    attr_reader :command #: String?

    # How the run ended. It is nil until then, and stays nil if no run began.
    attr_reader :ending #: Run::Ending?

    # The error that the run failed with. Its message has no secrets.
    attr_reader :error #: Error?

    # The subjects that `prepare` made ready. The first is the baseline.
    attr_reader :subjects #: Array[Experiment::Subject]

    # @rbs @plan: Plan::Experiment?
    # @rbs @out: String?
    # @rbs @resume: bool
    # @rbs @ending_of_parts: Run::Ending?
    # @rbs @began: Float
    # @rbs @phases_before: Hash[String, Float]
    # @rbs @writer: Run::Writer?
    # @rbs @workspace: Sandbox::Workspace?
    # @rbs @workshop: Subjects::Workshop?

    # A run that boots nothing, such as an import, needs no plan.
    # With `resume`, it continues the run that is stored in `out`.
    #
    #: (?Plan::Experiment?, ?out: String?, ?progress: Experiment::Progress,
    #    ?invocation: Run::Invocation?, ?resume: bool) -> void
    def initialize(plan = nil, out: nil, progress: Experiment::Progress.new(nil),
      invocation: nil, resume: false)
      @plan = plan
      @out = out && File.expand_path(out)
      @progress = progress
      @invocation = invocation
      @resume = resume
      @secrets = plan ? plan.secrets : Secrets.new
      @subjects = []
      @began = Clock.now
      @phases_before = progress.timesheet.seconds
    end

    # Runs the block, cleans up, and writes how the run ended. Returns the block's value.
    # An error may quote the app's log, so it is raised again without secrets.
    #
    #: [T] () { (Session) -> T } -> T
    def run
      value = cleaning_up { yield self }
      finish(@ending_of_parts || Run::Ending.done)
      value
    rescue Error => error
      masked = @error = error.masked { |text| secrets.scrub(text) }
      finish(Run::Ending.failed(masked))
      raise masked, cause: error.cause
    rescue SignalException
      finish(Run::Ending.interrupted)
      raise
    ensure
      @writer&.close
    end

    # Runs the block as a run of its own, in a folder inside this run's folder.
    #
    #: (String) { (Session) -> void } -> Session
    def nested(folder, &work)
      inner = Session.new(@plan, out: File.expand_path(folder, writer.dir), progress: progress)
      inner.run(&work)
      inner
    end

    #: () -> Plan::Experiment
    def plan = @plan || raise(ArgumentError, "This session has no plan.")

    # For a plan that is read after the session has started. Errors are masked with its secrets.
    # Call it before the run folder is made.
    #
    #: (Plan::Experiment) -> void
    def use_plan(plan)
      @plan = plan
      @secrets = plan.secrets
    end

    # The temporary folder and the processes. They are gone when `run` returns.
    #
    #: () -> Sandbox::Workspace
    def workspace = (@workspace ||= Sandbox::Workspace.new)

    # Makes the subjects of the plan's variants.
    #
    #: () -> Subjects::Workshop
    def workshop
      @workshop ||= begin
        kind = Subjects::Workshop.for(plan)
        kind.new(plan, workspace, progress, run_dir: @writer&.dir || @out)
      end
    end

    # The workshop's subjects, for a feature that works only on apps.
    #
    #: () -> Array[Subjects::App]
    def apps
      made = workshop
      made.is_a?(Subjects::AppWorkshop) ? made.subjects : []
    end

    # The first call makes the run folder.
    #
    #: () -> Run::Writer
    def writer
      @writer ||= Run::Writer.new(@out || Run::Writer.default_dir, secrets, again: @resume)
    end

    # Begins the run. `stored_plan` is what run.json keeps as the plan.
    #
    #: (String, Hash[String, untyped], ?sources: Hash[String, untyped]?) -> void
    def begin(command, stored_plan, sources: nil)
      if @resume
        now = {"command" => command, "plan" => stored_plan, "sources" => sources}
        Run::Resumption.new(writer).begin(now)
      else
        writer.begin(command, stored_plan)
        writer.amend("sources" => sources) if sources
      end
      typed = invocation
      writer.remember(typed, seed: @plan&.settings&.seed) if typed
      @command = command
    end

    # Begins a run of the plan's variants, without those that cannot run on this machine.
    # `additions` are a feature's own keys in the stored plan.
    #
    #: (String, ?Hash[String, untyped]) -> void
    def begin_experiment(command, additions = {})
      stored_plan = plan.to_h(workshop.subjects.map(&:variant)).merge(additions)
      self.begin(command, stored_plan, sources: sources)
    end

    # Begins a run that is made of stored runs. It has their `head`, and will end as they did.
    #
    #: (Run::Head, Run::Ending) -> void
    def begin_combined(head, ending)
      writer.amend(head.to_h.except("ending"))
      @command = head.command
      @ending_of_parts = ending
    end

    # Prepares the workshop's subjects. A block can prepare and return other subjects instead.
    #
    #: () ?{ () -> Array[Experiment::Subject] } -> void
    def prepare
      progress.timesheet.enter("preparing")
      @subjects = block_given? ? yield : Preparation.new(self).subjects
      progress.timesheet.enter(nil)
      writer.note(workshop.notes)
      # A command's build writes into its folder, and `resume` will find those files there.
      writer.amend("sources" => sources) unless plan.app?
    end

    # Runs rounds until the policy has enough. `without` names variants to leave out.
    #
    #: (Experiment::Runner::_Policy, ?subjects: Array[Experiment::Subject],
    #    ?settings: Plan::Settings, ?kind: Symbol, ?shard: Run::Shard,
    #    ?without: Array[String]) -> void
    def measure(policy, subjects: @subjects, settings: plan.settings, kind: :timed,
      shard: Run::Shard.new(1, 1), without: [])
      runner = Experiment::Runner.new(subjects, settings, writer, progress)
      runner.run(policy, kind: kind, shard: shard, without: without)
    end

    # What the run folder holds now.
    #
    #: () -> Report::Result
    def result = Report::Result.of(Run::Folder.new(writer.dir))

    private

    #: () -> Hash[String, untyped]
    def sources = Run::Sources.new(plan, workshop.subjects).to_h

    # A full disk can look like any error, so it is checked before the workspace is removed.
    #
    #: [T] () { () -> T } -> T
    def cleaning_up
      yield
    rescue => error
      Disk.check(error) if @workspace
      raise
    ensure
      progress.clear
      progress.timesheet.enter(nil)
      @workspace&.close
    end

    #: (Run::Ending) -> void
    def finish(ending)
      return unless command

      store_time_spent
      writer.finish(ending)
      @ending = ending
    end

    # A resumed run adds to its earlier time. A run that has started nothing stores none.
    #
    #: () -> void
    def store_time_spent
      phases = progress.timesheet.seconds.merge(@phases_before) { |_, now, before| now - before }
      return unless @workspace && phases.values.any?(&:positive?)

      spent = Run::TimeSpent.of(phases, Clock.now - @began)
      earlier = writer.head.time_spent
      writer.amend("time_spent" => (earlier ? earlier + spent : spent).to_h)
    end
  end
end
