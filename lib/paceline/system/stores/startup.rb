# frozen_string_literal: true

module Paceline
  module Stores
    # Waits for a server that Paceline has just started.
    module Startup
      TIMEOUT = 180.0

      # Calls the block until it returns true. False if the process ends first, or time runs out.
      #
      #: (Sandbox::Child) { () -> bool } -> bool
      def self.wait(child)
        Clock.wait_until(TIMEOUT) do
          return false if child.status

          yield
        end
      end
    end
  end
end
