# frozen_string_literal: true

require_relative "../probe/paceline_probe/gc_recording"

module Paceline
  # The GC profile of a block. Inside Paceline, Ruby's own module is ::GC.
  module GC
    # The collections of the whole process while the block ran, as plain hashes.
    #
    #: () { () -> void } -> Hash[Symbol, untyped]
    def self.profile
      raise ArgumentError, "Paceline::GC.profile needs a block to profile." unless block_given?

      recording = PacelineProbe::GcRecording.new
      begin
        yield
      ensure
        profile = recording.finish
      end
      profile
    end
  end
end
