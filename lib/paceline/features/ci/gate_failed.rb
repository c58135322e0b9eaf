# frozen_string_literal: true

module Paceline
  module Ci
    # A limit is exceeded, or was not shown to be kept under --strict.
    class GateFailed < Error
      #: () -> Integer
      def exit_status = 1

      private

      #: () -> Symbol
      def default_code = :gate_failed
    end
  end
end
