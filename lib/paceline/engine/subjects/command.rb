# frozen_string_literal: true

module Paceline
  module Subjects
    # One variant of a command. A slice runs it once, from its start to its exit.
    # It gives no `pids` to pin, because it may use all cores.
    class Command < Experiment::Subject
      # In a run shorter than these seconds, starting a shell takes a tenth of the time.
      SHELL_MATTERS = 0.01

      attr_reader :program #: Program
      attr_reader :cpu_seconds #: Float

      # @rbs @plan: Plan::Commands
      # @rbs @stopwatch: Sandbox::Stopwatch
      # @rbs @counter: Sandbox::PerfCounter?
      # @rbs @endpoint: Integer
      # @rbs @seed: Integer?
      # @rbs @words: Array[String]
      # @rbs @env: Hash[String, String]
      # @rbs @runs: Array[Sandbox::Timing]

      #: (Program, ?endpoint: Integer) -> void
      def initialize(program, endpoint: 0)
        @program = program
        @plan = program.workshop.plan
        @stopwatch = program.workshop.stopwatch
        if @plan.settings.metric == "instructions"
          @counter = Sandbox::PerfCounter.new("instructions", program.channel.folder)
        end
        @endpoint = endpoint
        @cpu_seconds = 0.0
        @runs = []
      end

      #: () -> Plan::Variant
      def variant = program.variant

      #: () -> Sandbox::Launch
      def launch = program.launch

      # A command is warmed up once, not in each round. If it has knobs, it runs at least once,
      # to confirm them.
      #
      #: () -> void
      def prepare
        Error.blame(name, "prepare") do
          program.try do |env|
            @words = program.words
            @env = env
            program.workshop.progress.step("Trying #{name}")
            fewest = variant.knobs.any? ? 1 : 0
            [@plan.warmup_runs, fewest].max.to_i.times { run }
          end
        end
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round)
        @env = program.environment(round)
        @seed = round.seed
        @runs.clear
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        used, amounts = run
        @runs << used
        if @plan.settings.metric == "memory_mb" && !used.peak_mb
          raise Error.new("#{title} uses less than about 12 MB, " \
            "too little to tell from its parent's memory.", code: :unsupported,
            remedy: "Choose another --metric.")
        end

        @cpu_seconds += used.cpu_seconds
        sample = Load::Sample.new(@endpoint, slice.phase, used.start, used.seconds)
        facts = {"value_unit" => @plan.extract&.unit}.compact
        Load::Work.of([sample], amounts: amounts, facts: facts)
      end

      #: () -> Experiment::Observation
      def observe
        Experiment::Observation.new(facts: program.facts, notes: notes,
          memory_mb: @runs.filter_map(&:peak_mb).max, warmup: 0)
      end

      private

      # Returns the stopwatch's answer, and the run's value of each metric.
      #
      #: () -> [Sandbox::Timing, Hash[String, Float]]
      def run
        before = @plan.prepares[variant.command]
        time("--prepare `#{before}`", [Plan::CommandLine::SHELL, "-c", before], true) if before
        keep_output = !@plan.extract.nil? || @plan.same_output?
        used = time(title, @counter&.around(@words) || @words, keep_output)
        program.workshop.outputs.check(name, @stopwatch.output) if @plan.same_output?
        amounts = {
          "user_ms" => used.user_seconds * 1000, "system_ms" => used.system_seconds * 1000,
          "context_switches" => used.context_switches.to_f, "instructions" => @counter&.count,
          @plan.reported => extracted
        }
        [used, amounts.compact]
      end

      #: (String, Array[String], bool) -> Sandbox::Timing
      def time(what, words, keep)
        @stopwatch.time(
          words, env: @env, dir: program.dir, keep: keep,
          timeout: @plan.settings.timeout, if_slow: "Raise --timeout if it needs longer."
        ) do |how|
          raise Error.new("#{what} #{how}", code: :command_failed)
        end
      end

      #: () -> String
      def title = (name == program.line.text) ? "`#{name}`" : "#{name} (`#{program.line.text}`)"

      #: () -> Float?
      def extracted
        extract = @plan.extract
        return unless extract

        files = [@stopwatch.errors, @stopwatch.output]
        printed = files.map { |path| Sandbox::Log.new(path).recent(SameOutput::LIMIT) }
        extract.value(printed.join("\n"), round: @seed) do |why|
          ending = printed.join.lines.last.to_s.strip[0, 200]
          raise Error.new("#{title} #{why}. Mend --extract. Its output ended with: " \
            "#{ending.inspect}", code: :command_failed)
        end
      end

      #: () -> Array[[String, String]]
      def notes
        found = [] #: Array[[String, String]]
        if @runs.any?(&:left_running)
          found << ["left_running", "A command left a process running. " \
            "Its work is in no time, and may slow the other variants."]
        end
        quick = @runs.any? { |used| used.seconds < SHELL_MATTERS }
        if quick && program.line.shell? && !@plan.extract
          found << ["shell_overhead", "Each time includes the start of a shell, " \
            "which shrinks a change in so quick a command. Try --shell none."]
        end
        found
      end
    end
  end
end
