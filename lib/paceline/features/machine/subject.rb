# frozen_string_literal: true

require "rbconfig"

module Paceline
  module Machine
    # The host as a subject. A slice runs every test once, in random order, and a
    # sample is the time of one unit of a test's work.
    class Subject < Experiment::Subject
      SCRIPT = <<~RUBY
        kind, seconds, cores = ARGV
        begin
          workload = Paceline::Machine::Workload.new(seconds.to_f, cores.to_i)
          workload.public_send(kind).each { |pair| puts pair.join(" ") }
        rescue => error
          abort error.message
        end
      RUBY

      # A test that overruns by this many seconds hangs.
      PATIENCE = 120.0

      attr_reader :cpu_seconds #: Float

      # @rbs @plan: BenchmarkPlan
      # @rbs @dir: String
      # @rbs @stopwatch: Sandbox::Stopwatch

      #: (BenchmarkPlan, Sandbox::Workspace) -> void
      def initialize(plan, workspace)
        @plan = plan
        @dir = workspace.dir
        @stopwatch = Sandbox::Stopwatch.new(workspace)
        @cpu_seconds = 0.0
      end

      #: () -> Plan::Variant
      def variant = @plan.variants.fetch(0)

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        amounts = {} #: Hash[String, Float]
        random = Seed.random(slice.seed, slice.index)
        samples = @plan.tests.each_with_index.to_a.shuffle(random: random).map do |test, endpoint|
          began = Clock.now
          found = run(test)
          amounts.merge!(found.transform_keys { |key| "#{test.name}.#{key}" })
          unit_seconds = found.fetch("wall_s") / found.fetch("units")
          Load::Sample.new(endpoint, slice.phase, began, unit_seconds)
        end
        Load::Work.of(samples, amounts: amounts)
      end

      #: () -> Experiment::Observation
      def observe
        Experiment::Observation.new(facts: {"folder" => File.dirname(@dir)}, warmup: 0)
      end

      private

      # The user's RUBYOPT, JIT and allocator are left out, as they are not part of the machine.
      #
      #: (SpeedTest) -> Hash[String, Float]
      def run(test)
        words = [RbConfig.ruby, "--disable-gems", "-r#{__dir__}/workload.rb", "-e", SCRIPT]
        words.push(test.kind, @plan.test_time.to_s, test.cores.to_s)
        env = ENV.slice("LD_LIBRARY_PATH").merge("PATH" => "/usr/bin:/bin:#{ENV["PATH"]}")
        timeout = @plan.test_time + PATIENCE
        used = @stopwatch.time(words, env: env, dir: @dir, timeout: timeout, keep: true) do |how|
          other_disk = ", or name a disk with 400 MB free with --dir" if test.disk?
          raise Error.new("The test #{test.name} #{how}\n", code: :command_failed,
            remedy: "Leave it out with --only#{other_disk}.")
        end
        @cpu_seconds += used.cpu_seconds
        lines = File.readlines(@stopwatch.output)
        found = lines.to_h { |line| [line[/\S+/].to_s, line.split.last.to_f] }
        found.merge("context_switches" => used.context_switches.to_f)
      end
    end
  end
end
