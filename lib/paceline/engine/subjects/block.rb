# frozen_string_literal: true

require_relative "../../probe/paceline_worker"

module Paceline
  module Subjects
    # A block of Ruby, which runs in a new fork of this process in each round.
    class Block < Batches
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @block: ^() -> void

      #: (Plan::Variant, Sandbox::Workspace, ^() -> void) -> void
      def initialize(variant, workspace, block)
        super(variant)
        @workspace = workspace
        @block = block
      end

      private

      #: (Experiment::Round::Key) -> WorkerConnection
      def spawn_for(round)
        WorkerConnection.new(name, round.settings&.timeout) do |input, output|
          @workspace.fork(log: File.join(@workspace.dir, "block-#{object_id}.log")) do
            _padding = Array.new(round.objects) { Object.new }
            PacelineWorker.serve(input, output) do |iterations|
              PacelineWorker.repeat(iterations, &@block)
            end
          end
        end
      end
    end
  end
end
