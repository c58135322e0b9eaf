# frozen_string_literal: true

module PacelineProbe
  # The collections of this process from now on. It needs nothing else of the
  # probe, so that Paceline::GC.profile is the same code.
  class GcRecording
    # @rbs @ours: bool
    # @rbs @skipped: Integer
    # @rbs @began: Float
    # @rbs @before: Hash[Symbol, untyped]

    # A profiler that was on already keeps its records, and stays on.
    #
    #: () -> void
    def initialize
      @ours = !GC::Profiler.enabled?
      GC::Profiler.enable
      @skipped = records.size
      @began = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      @before = counters
    end

    # Ends the recording, and gives it as plain values.
    #
    #: () -> Hash[Symbol, untyped]
    def finish
      gained = counters.merge(@before) { |_, now, before| now && now - before }
      seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - @began
      collections = records.drop(@skipped).map { |record| collection(record) }
      GC::Profiler.disable if @ours
      GC::Profiler.clear if @ours && @skipped == 0
      gc_ms = gained[:gc_ms] || collections.map { |one| one[:pause_ms] }.reduce(0.0, :+)
      gained.merge(gc_ms: gc_ms.round(3), seconds: seconds, collections: collections)
    end

    private

    #: () -> Array[untyped]
    def records
      GC::Profiler.raw_data || []
    end

    #: () -> Hash[Symbol, untyped]
    def counters
      {
        minor_count: GC.stat(:minor_gc_count), major_count: GC.stat(:major_gc_count),
        gc_ms: GC.respond_to?(:total_time) ? GC.total_time / 1e6 : nil,
        allocations: GC.stat(:total_allocated_objects)
      }
    end

    #: (untyped) -> Hash[Symbol, untyped]
    def collection(record)
      flags = record[:GC_FLAGS]
      {
        kind: flags[:major_by] ? :major : :minor, reason: flags[:gc_by],
        major_reason: flags[:major_by],
        pause_ms: (record[:GC_TIME] * 1000).round(3)
      }
    end
  end
end
