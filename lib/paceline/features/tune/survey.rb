# frozen_string_literal: true

require "etc"

module Paceline
  module Tune
    # Runs the present settings once, to see what is worth trying and what a round costs.
    class Survey < LimitedSubject
      # Boots overlap where there are cores for that.
      OVERLAP = (Etc.nprocessors > 1) ? 0.25 : 0.0 #: Float

      # Warming up and measuring each run on to the end of a slice. A command has no warm-up.
      SPARE_SLICES = 1.5
      SPARE_RUNS = 0.8

      attr_reader :facts #: Facts

      # @rbs @folder: String?
      # @rbs @heaps: Array[Run::Record::json]
      # @rbs @boot: Float
      # @rbs @slices: Array[Float]

      # A command leaves its figures in `folder`; an app is asked for them.
      #
      #: (Experiment::Subject, ProcessLimits, String?) -> void
      def initialize(subject, limits, folder)
        super(subject, limits)
        @folder = folder
        @facts = Facts.new({})
        @heaps = []
        @slices = []
        equip_command(folder) if folder
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen)
        began = Clock.now
        super
        @boot = Clock.now - began
        ask("gc_start") unless @folder
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log)
        began = Clock.now
        super.tap { @slices << Clock.now - began }
      end

      # The last observation has the warmed heap. All of them together have its collections.
      #
      #: () -> Experiment::Observation
      def observe
        folder = @folder
        folder ? read_heaps(folder) : ask_heap
        seen = super
        @facts = Facts.new(folder ? seen.facts : seen.facts.merge(subject.facts.slice("warmup")))
        seen
      end

      # Nil for a command that runs no Ruby.
      #
      #: () -> Heap?
      def heap
        last = @heaps.last
        Heap.new(last, @heaps.map { |one| one.fetch("profile") }) if last
      end

      # What no budget can shorten of a round that took `seconds`.
      #
      #: (Float) -> Float
      def overhead(seconds)
        spare = Stats::Summary.median(@slices) * (@folder ? SPARE_RUNS : SPARE_SLICES) #: Float
        (seconds - @slices.sum(0.0) - @boot * OVERLAP + spare).to_f
      end

      private

      #: () -> Array[String]
      def probe_parts = @folder ? [] : %w[gc_profile warmup]

      #: (String) -> void
      def equip_command(folder)
        launch.env["PACELINE_HEAP"] = folder
        paths = [*launch.env["RUBYLIB"]&.split(":"), Sandbox::Launch::PROBE]
        launch.env["RUBYLIB"] = paths.join(":")
        launch.rubyopt << "-rpaceline_heap"
      end

      # Of a command's processes, the one that allocates most is the one to tune.
      #
      #: (String) -> void
      def read_heaps(folder)
        files = Dir.children(folder).map { |name| File.join(folder, name) }
        all = files.map { |file| Marshal.load(File.binread(file)) }
        @heaps = all.max_by(1) { |figures| figures.dig("profile", :allocations).to_i }
      end

      #: () -> void
      def ask_heap
        @heaps << ask("gc_stats").fetch(0).merge(ask("gc_profile").fetch(0))
        ask("gc_start")
      end
    end
  end
end
