# frozen_string_literal: true

module Paceline
  module Cable
    # What a scenario's subscribers need of a run.
    class Needs
      # Old boots keep their subscribers too.
      BOOTS = 3

      # @rbs @subscribers: Integer

      #: (Scenario::Script) -> void
      def initialize(script)
        steps = script.actions.flat_map(&:steps)
        @subscribers = steps.sum { |step| step.is_a?(SubscribeStep) ? step.subscribers : 0 }
      end

      #: () -> bool
      def none? = @subscribers.zero?

      # For one boot of one variant.
      #
      #: (Load::Driver::_Settings) -> Integer
      def websockets(settings) = @subscribers * settings.users

      # Call it before the app boots, which inherits the limit on open files.
      #
      #: (Load::Driver::_Settings, Integer) -> void
      def provide(settings, variants)
        return if none?

        check_load(settings)
        sockets = websockets(settings) * variants
        Load::OpenFiles.allow(sockets * BOOTS, needed: sockets, who: "subscribers")
      end

      private

      # Arrivals share users, so a slower variant would have more actions on one audience at once.
      #
      #: (Load::Driver::_Settings) -> void
      def check_load(settings)
        return unless settings.rate || settings.slow_clients.positive?

        raise InputError.new("A scenario with `subscribe` cannot be sent at a rate, " \
          "or by slow clients.", code: :unsupported, remedy: "Use --users.")
      end
    end
  end
end
