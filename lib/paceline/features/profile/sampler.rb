# frozen_string_literal: true

require "fileutils"

module Paceline
  module Profile
    # Runs a profiler in a subject, from a round's first timed slice until it is observed.
    class Sampler < Experiment::Instrument #[Experiment::Subject]
      # @rbs @options: Options
      # @rbs @dir: String
      # @rbs @settings: Sandbox::Channel::message
      # @rbs @capture: Capture
      # @rbs @file: String
      # @rbs @sampling: bool

      # `settings` are for the probe's profiler, and `dir` is the run's folder.
      #
      #: (Experiment::Subject, Options, Sandbox::Channel::message, String) -> void
      def initialize(subject, options, settings, dir)
        super(subject)
        @options = options
        @settings = settings
        @dir = dir
        @sampling = false
      end

      # Loading code empties Ruby's caches, so the profiler is loaded before the warm-up.
      #
      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen)
        @sampling = false
        @capture = Capture.new
        @file = format("%04d-%s.json.gz", round.index, Random.bytes(4).unpack1("H*"))
        super
        ask("profile", "load")
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log)
        return super unless slice.phase == :timed

        begin_sampling unless @sampling
        work = super
        work.samples.each { |sample| @capture.count(sample) }
        Load::Work.new(work.samples, seconds: work.seconds, done: work.done, answer: work.answer,
          amounts: work.amounts, facts: work.facts.merge("profile" => @file))
      end

      # A running sampler keeps the process busy, so do not wait for it to become idle.
      #
      #: (Float) -> Float
      def settle(quiet) = super(@sampling ? 0.0 : quiet)

      #: () -> Experiment::Observation
      def observe = super.tap { collect if @sampling }

      private

      #: () -> Array[String]
      def probe_parts = @settings["queries"] ? %w[queries profiler] : %w[profiler]

      #: () -> Sandbox::Channel::message
      def probe_settings = {"profiler" => @settings}

      #: () -> Array[String]
      def recordings
        folder = @settings.fetch("folder")
        Dir.glob("*.recording", base: folder).map { |name| File.join(folder, name) }
      end

      # Only a running app can be asked. A command or a boot is profiled from start to end.
      #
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
          raise Error.new("#{name} left no profile.", code: :profiler_failed,
            remedy: "It must run Ruby #{@settings["ruby"]}, keep RUBYOPT, " \
              "and end without `exit!` or a kill. For another Ruby, give --set ruby=PATH.")
        end

        recordings.each { |path| import(Marshal.load(File.binread(path))) }
        @capture.queries.concat(queries)
        @capture.write(@dir, @file)
      end

      #: (Sandbox::Channel::message) -> void
      def import(raw)
        if @options.native?
          raw = raw.merge(Perf.read(@settings.fetch("program"), raw.fetch("perf")))
        end
        @capture.ms -= Recording.new(raw, @options, @capture.model).import
      end

      # The queries since the last call.
      #
      #: () -> Array[Capture::Query]
      def queries
        return [] unless @settings["queries"]

        ask("queries", true).flat_map { |answer| Capture::Query.list(answer.fetch("queries")) }
      end
    end
  end
end
