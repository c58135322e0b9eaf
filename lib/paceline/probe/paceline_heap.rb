# frozen_string_literal: true

require_relative "paceline_probe/gc_recording"

# A command has no worker to ask, so each of its Ruby processes writes its GC figures at exit.
module PacelineProbe
  recording = GcRecording.new
  folder = ENV.fetch("PACELINE_HEAP")

  at_exit do
    pools = GC.respond_to?(:stat_heap) ? GC.send(:stat_heap) : nil
    figures = {"ruby" => RUBY_VERSION, "stat" => GC.stat, "stat_heap" => pools}
    figures["profile"] = recording.finish
    File.binwrite(File.join(folder, Process.pid.to_s), Marshal.dump(figures))
  end
end
