# frozen_string_literal: true

module Paceline
  module Tune
    # No settings keep the limits.
    class Unmet < Error
      #: () -> Integer
      def exit_status = 1

      private

      #: () -> Symbol
      def default_code = :goal_unmet
    end
  end
end
