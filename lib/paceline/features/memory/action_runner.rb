# frozen_string_literal: true

module Paceline
  module Memory
    # Makes a slice of one chosen action, for the stages that tell endpoints apart.
    class ActionRunner
      attr_reader :actions #: Array[Scenario::Action]

      # @rbs @app: Subjects::App

      #: (Subjects::App, Array[Scenario::Action]) -> void
      def initialize(app, actions)
        @app = app
        @actions = actions
      end

      # The block is given each request's endpoint, before the next is sent.
      #
      #: (Scenario::Action, Load::Slice) { (Integer) -> void } -> Load::Work
      def walk(action, slice)
        samples = [] #: Array[Load::Sample]
        @app.walk(action, Seed.derive(slice.seed, "walk", slice.index)) do |sample, _|
          samples << sample
          yield sample.endpoint
        end
        Load::Work.of(samples)
      end
    end
  end
end
