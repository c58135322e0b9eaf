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
        deadline = Clock.now + TIMEOUT
        until child.status || Clock.now > deadline
          return true if yield

          sleep 0.005
        end
        false
      end
    end
  end
end
