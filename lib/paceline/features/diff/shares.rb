# frozen_string_literal: true

module Paceline
  module Diff
    # Decides from the counts where a comparison spends its requests. Each round sends the
    # scenario's own mix, and then extra requests of the actions in which the variants differ.
    class Shares
      USUAL_SHARE = 1.0 / 3

      # @rbs @actions: Array[Scenario::Action]
      # @rbs @endpoints: Array[Run::Counts::Endpoint]
      # @rbs @wanted: Float

      # With the extra requests, those actions get the `wanted` share of a round.
      #
      #: (Scenario::Script, Run::Counts, ?wanted: Float) -> void
      def initialize(script, counts, wanted: USUAL_SHARE)
        @wanted = wanted
        @actions = script.actions
        @endpoints = counts.variants.flat_map(&:endpoints)
      end

      # Nil if no action differs, or if those that do have their share already.
      # Changed code that most actions run, such as a layout, points to none of them.
      #
      #: () -> Load::Extra?
      def extra
        counted = actions_of(@endpoints.select(&:changed?))
        touched = counted | actions_of(@endpoints.select(&:runs_changed_code?))
        chosen = [touched, counted].find { |actions| actions.any? && share(actions) < @wanted }
        return unless chosen

        ratio = (@wanted - share(chosen)) / (1 - @wanted)
        Load::Extra.new((@actions & chosen).map(&:name), ratio)
      end

      # Each action's share of a round's steps, by name.
      #
      #: (Load::Extra) -> Hash[String, Float]
      def by_action(extra)
        chosen = @actions.select { |action| extra.actions.include?(action.name) }
        @actions.to_h do |action|
          own = share([action])
          own += extra.ratio * own / share(chosen) if chosen.include?(action)
          [action.name, (own / (1 + extra.ratio)).round(4).to_f]
        end
      end

      private

      #: (Array[Run::Counts::Endpoint]) -> Array[Scenario::Action]
      def actions_of(endpoints)
        indexes = endpoints.map(&:index)
        @actions.select do |action|
          action.steps.any? { |step| indexes.intersect?(step.endpoints) }
        end
      end

      # Their share of the scenario's steps.
      #
      #: (Array[Scenario::Action]) -> Float
      def share(actions) = steps(actions) / steps(@actions)

      #: (Array[Scenario::Action]) -> Float
      def steps(actions) = actions.sum(0.0) { |action| action.weight * action.steps.size }
    end
  end
end
