# frozen_string_literal: true

require_relative "gc_recording"

# The questions of the GC profile. Nothing is recorded until "gc_start" is asked.
module PacelineProbe
  recording = nil #: GcRecording?

  Worker::QUESTIONS["gc_start"] = lambda do |*|
    recording&.finish
    recording = GcRecording.new
    {}
  end

  # Ends the recording. A worker that was born since "gc_start" has none.
  Worker::QUESTIONS["gc_profile"] = lambda do |*|
    profile = (recording || GcRecording.new).finish
    recording = nil
    {"profile" => profile}
  end

  Worker::QUESTIONS["gc_stats"] = lambda do |*|
    by_pool = GC.stat_heap if GC.respond_to?(:stat_heap)
    {"ruby" => RUBY_VERSION, "stat" => GC.stat, "stat_heap" => by_pool}
  end

  Worker::QUESTIONS["allocations"] = ->(*) { {"allocations" => GC.stat(:total_allocated_objects)} }
end
