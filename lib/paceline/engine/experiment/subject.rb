# frozen_string_literal: true

module Paceline
  module Experiment
    # What the experiment needs of anything that it measures.
    module Subject
      # @rbs!
      #   interface _Api
      #     def name: () -> String
      #     def prepare: () -> void
      #     def start: (Round::Key) { (Load::Sample, untyped) -> void } -> void
      #     def perform: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      #     def settle: (Float) -> Float
      #     def observe: () -> Observation
      #     def stop: () -> void
      #     def cpu_seconds: () -> Float
      #     def pids: () -> Array[Integer]
      #     def log: () -> String
      #   end
    end
  end
end
