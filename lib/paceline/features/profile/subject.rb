# frozen_string_literal: true

require "fileutils"

module Paceline
  module Profile
    # A subject under a profiler, which runs from the first timed slice of a round until it is observed.
    class Subject
      # @rbs @subject: untyped
      # @rbs @options: Options
      # @rbs @dir: String
      # @rbs @settings: Hash[String, untyped]
      # @rbs @capture: Capture
      # @rbs @file: String
      # @rbs @sampling: bool

      # `subject` has the profiler in its probe's settings, and `dir` is the run's folder.
      #
      #: (untyped, Options, String) -> void
      def initialize(subject, options, dir)
        @subject = subject
        @options = options
        @dir = dir
        @settings = subject.launch.probe.fetch("profiler")
        @sampling = false
      end

      #: () -> String
      def name = @subject.name

      #: () -> void
      def prepare = nil

      # Loading code empties Ruby's caches, so the profiler is loaded before the warm-up.
      #
      #: (Experiment::Round::Key) { (Load::Sample, untyped) -> void } -> void
      def start(round, &seen)
        @sampling = false
        @capture = Capture.new
        @file = format("%04d-%s.json.gz", round.index, Random.bytes(4).unpack1("H*"))
        @subject.start(round, &seen)
        ask("profile", "load")
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log)
        return @subject.perform(slice, &log) unless slice.phase == :timed

        begin_sampling unless @sampling
        work = @subject.perform(slice, &log)
        work.samples.each { |sample| @capture.count(sample) }
        Load::Work.new(work.samples, seconds: work.seconds, done: work.done, answer: work.answer,
          amounts: work.amounts, facts: work.facts.merge("profile" => @file))
      end

      # A process with a sampler in it is never quiet for long.
      #
      #: (Float) -> Float
      def settle(quiet) = @subject.settle(@sampling ? 0.0 : quiet)

      #: () -> Experiment::Observation
      def observe = @subject.observe.tap { collect if @sampling }

      #: () -> void
      def stop = @subject.stop

      #: () -> Float
      def cpu_seconds = @subject.cpu_seconds

      #: () -> Array[Integer]
      def pids = @subject.pids

      #: () -> String
      def log = @subject.log

      private

      #: () -> Array[String]
      def recordings = Dir.glob("*.recording", base: @settings["folder"]).map { |name| File.join(@settings["folder"], name) }

      #: () -> void
      def begin_sampling
        FileUtils.rm_f(recordings)
        queries
        ask("profile", "start")
        @sampling = true
      end

      #: () -> void
      def collect
        @sampling = false
        ask("profile", "stop")
        if recordings.empty?
          raise Error, "#{name} left no profile. It must run Ruby #{@settings["ruby"]}, keep RUBYOPT, " \
            "and end without `exit!` or a kill. For another Ruby, give --set ruby=PATH."
        end

        recordings.each { |path| import(Marshal.load(File.binread(path))) }
        @capture.queries.concat(queries)
        @capture.write(@dir, @file)
      end

      #: (Hash[String, untyped]) -> void
      def import(raw)
        raw = raw.merge(Perf.read(@settings.fetch("program"), raw.fetch("perf"))) if @options.native?
        @capture.ms -= Recording.new(raw, @options, @capture.model).import
      end

      # Those since it was last asked.
      #
      #: () -> Array[Hash[String, untyped]]
      def queries = @settings["queries"] ? ask("queries", true).flat_map { |answer| answer.fetch("queries") } : []

      # A command and a boot are profiled from their start to their end, unasked.
      #
      #: (String, untyped) -> Array[Hash[String, untyped]]
      def ask(question, argument) = (@options.scope == "requests") ? @subject.ask(question, argument) : []
    end
  end
end
