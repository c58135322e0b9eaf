# frozen_string_literal: true

module Paceline
  module Fix
    # A counting whose sides are witnesses. The baseline walks first and a control walks last.
    # So what depends on the clock differs between those two, if it differs in a side between them.
    class Walks < Diff::Counting
      # Passes through the scenario, each with new values for its placeholders.
      PASSES = 3..12

      # By the name of each side.
      attr_reader :witnesses #: Hash[String, Witness]

      # @rbs @planned: Integer

      #: (Plan::Experiment, Subjects::App) -> void
      def initialize(plan, baseline)
        @witnesses = {}
        super(plan, baseline, passes: PASSES.begin, strict: true)
      end

      # Walks the baseline, with as many more passes as fit into the seconds.
      #
      #: (Float) -> void
      def lead(seconds)
        count([])
        deadline = Clock.now + seconds
        (PASSES.begin + 1..PASSES.end).each do |draw|
          break if Clock.now > deadline

          @steps.concat(@plan.scenario.actions.map { |action| Diff::Step.new(action, draw, false) })
          count([])
        end
        @planned = @steps.size
      end

      # Walks a second app without a patch. The steps that a counting adds are not compared.
      #
      #: (Subjects::App) -> Witness
      def control(app)
        side = counter(app)
        side.catch_up(@steps.first(@planned), Float::INFINITY)
        side
      ensure
        side&.stop
      end

      private

      #: (Subjects::App) -> Witness
      def counter(app) = (witnesses[app.name] = Witness.new(app, @plan.settings))
    end
  end
end
